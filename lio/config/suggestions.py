"""Help with misspelt names."""

import difflib
from collections.abc import Iterable


def nearest(word: object, choices: Iterable[str]) -> str:
    """The end of an error message: the closest of `choices`, or else all of them."""
    choices = list(choices)
    word = str(word)[:100].lower()
    close = difflib.get_close_matches(word, choices, n=1)
    close = close or [choice for choice in choices if word.startswith(f"{choice}_")]
    return f"did you mean {close[0]}?" if close else f"choose from {', '.join(choices)}"
