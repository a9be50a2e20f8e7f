"""The graph's nodes, each with its prompt beside it."""
