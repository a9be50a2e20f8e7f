"""The files that say what to ask: a table's columns, and a questionnaire with its filled copy."""
