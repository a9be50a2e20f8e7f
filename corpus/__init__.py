"""Files to lines to passages to an index."""
