"""The errors that users see as one line, without a traceback."""

import traceback
from pathlib import Path


class InputError(ValueError):
    """A user's mistake. The message names the cause and the remedy."""


class GameError(InputError):
    """A game written in Python failed, or broke its own declared rules."""


class RunError(ValueError):
    """A run folder cannot be read or drawn. The message names the file and the cause."""


def described(error: Exception) -> str:
    """Describe one of our own errors by its message, and any other also by where it arose."""
    if isinstance(error, InputError | SyntaxError):  # the second has its own file and line
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({Path(frame.filename).name}, line {frame.lineno})"


def refuse_other_backend(backend: str) -> None:
    if backend != "tensorflow":
        raise InputError(
            f"lio needs Keras on TensorFlow, not on {backend}; set KERAS_BACKEND=tensorflow "
            "before Python starts"
        )
