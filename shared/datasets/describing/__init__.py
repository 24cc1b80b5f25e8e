"""What a table holds: its types, units and statistics, its schema, and whether it keeps to one."""
