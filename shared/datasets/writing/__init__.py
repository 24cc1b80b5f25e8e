"""The formats behind `writers.write_table`."""
