"""The error that users are meant to see."""


class InputError(ValueError):
    """Bad usage or input. Its message is one line that names the cause; the CLI exits with 2."""
