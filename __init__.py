"""Ask a folder of documents a question; every claim in the answer is cited and checked."""
