"""Keeping users' text plain where it is printed."""

import re

# Control characters, lone surrogates, and those that break a line or turn its direction.
_DRIVING = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """`text` with control characters spelt out, so that a name cannot drive the terminal."""
    return _DRIVING.sub(lambda found: ascii(found[0])[1:-1], text)


def shortened(name: str, most: int) -> str:
    """Leave out the middle of a long name, because names often differ only at one end."""
    name = printable(name)
    return name if len(name) <= most else f"{name[: most // 2]}…{name[-((most - 1) // 2) :]}"
