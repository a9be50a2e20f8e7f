"""What is kept on disk for a thread: its checkpoints, its catalogue row, and its model and tools."""
