"""The error for a run folder that cannot be used."""


class RunError(ValueError):
    """A run folder cannot be read or drawn. The message names the file and the cause."""
