"""The errors that users see as one line, without a traceback."""


class InputError(ValueError):
    """A user's mistake. The message names the cause and the remedy."""


class GameError(InputError):
    """A game written in Python failed, or broke its own declared rules."""


class RunError(ValueError):
    """A run folder cannot be read or drawn. The message names the file and the cause."""
