"""Finding passages: by keywords, by meaning and by pattern."""
