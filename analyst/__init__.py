"""Whoever does the thinking: a model, with its prompts and the reading of its replies, or quote mode."""
