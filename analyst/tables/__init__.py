"""Planning a table, and filling in and checking its cells."""
