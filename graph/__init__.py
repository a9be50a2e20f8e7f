"""The graph: its wiring, its edges, and its entry point for Studio."""
