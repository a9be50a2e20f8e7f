"""Reading citations out of other people's files, re-checking saved answers, and fixing line numbers."""
