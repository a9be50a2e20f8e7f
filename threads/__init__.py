"""Starting, resuming and reading threads."""
