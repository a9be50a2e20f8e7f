"""Asking a person about a plan or an action, and reading their decision."""
