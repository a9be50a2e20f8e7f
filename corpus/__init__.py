"""Reading a folder's files as lines, cutting them into passages, and indexing those for search."""
