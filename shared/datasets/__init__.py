"""Reading and writing tables: the only code that parses one."""
