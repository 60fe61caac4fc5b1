"""Reading and writing tables of values, Q and actions."""
