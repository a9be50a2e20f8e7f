"""A table over documents, or a questionnaire's answers, in every format."""

from .approval import approval_text

__all__ = ["approval_text"]
