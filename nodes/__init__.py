"""The graph's nodes, one in each file. None imports another."""
