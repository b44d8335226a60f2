"""Help with misspelt names."""

import difflib
from collections.abc import Iterable


def nearest(word: object, choices: Iterable[str]) -> str:
    """The end of an error message: the closest of `choices`, or else all of them."""
    choices = list(choices)
    close = difflib.get_close_matches(str(word)[:100].lower(), choices, n=1)
    return f"did you mean {close[0]}?" if close else f"choose from {', '.join(choices)}"
