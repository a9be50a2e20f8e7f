"""Defaults that several places name. This module imports nothing, so that `--help` stays quick."""

MAX_TOKENS = 200_000
MAX_CALLS = 120
MAX_TODOS = 50
MAX_STEPS = 6
MAX_PARALLEL = 6
MAX_REVISIONS = 2
CONTEXT_TOKENS = 16_000
LEAST_CONTEXT_TOKENS = 1_500
SEARCH_HITS = 5
LANGUAGE = "en"  # for a question or a file whose language cannot be told
MAX_CELLS = 20_000  # of one table
TRIAL_ROWS = 3
