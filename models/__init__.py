"""Chat endpoints and embedders."""
