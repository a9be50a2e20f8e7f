"""Judging one claim against its evidence: by rules, and by a model."""
