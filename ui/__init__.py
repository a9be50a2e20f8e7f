"""The local page: a small server over the same threads as the command line, and its static files."""
