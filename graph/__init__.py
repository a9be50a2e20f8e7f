"""Wiring, checkpoints and threads."""
