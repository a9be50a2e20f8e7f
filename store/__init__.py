"""What is kept on disk for a thread: its checkpoints, its catalogue row, and which model and tools it uses."""
