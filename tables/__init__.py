"""What code does for a table: its rows, its typed values, its estimate and its counts."""
