"""ASCII maps. Imports no TensorFlow."""

from collections import Counter
from typing import Any

WALL, FLOOR, SPAWN, RIVER, WASTE, ORCHARD, APPLE, STREAM = "@ PRHBAS"
MAX_SIDE = 64

# The two maps of the paper, for which the probes are defined.
CLEANUP_7X7 = (
    "@@@@@@@",
    "@H  PB@",
    "@H   B@",
    "@    B@",
    "@    B@",
    "@ P  B@",
    "@@@@@@@",
)
CLEANUP_10X10 = (
    "@@@@@@@@@@",
    "@HH   P B@",
    "@RR    BB@",
    "@HH     B@",
    "@RR    BB@",
    "@HH P   B@",
    "@RR    BB@",
    "@HH     B@",
    "@RRP   BB@",
    "@@@@@@@@@@",
)

# From github.com/thomyphan/emergent-cooperation (MIT).
TAG_HARVEST = (
    "                         ",
    "     A    A    A    A    ",
    "    AAA  AAA  AAA  AAA   ",
    "     A    A    A    A    ",
    "                         ",
    "  A    A    A    A    A  ",
    " AAA  AAA  AAA  AAA  AAA ",
    "  A    A    A    A    A  ",
    "                         ",
)

# Both from github.com/eugenevinitsky/sequential_social_dilemma_games (MIT).
SSD_CLEANUP = (
    "@@@@@@@@@@@@@@@@@@",
    "@RRRRRR     BBBBB@",
    "@HHHHHH      BBBB@",
    "@RRRRRR     BBBBB@",
    "@RRRRR  P    BBBB@",
    "@RRRRR    P BBBBB@",
    "@HHHHH       BBBB@",
    "@RRRRR      BBBBB@",
    "@HHHHHHSSSSSSBBBB@",
    "@HHHHHHSSSSSSBBBB@",
    "@RRRRR   P P BBBB@",
    "@HHHHH   P  BBBBB@",
    "@RRRRRR    P BBBB@",
    "@HHHHHH P   BBBBB@",
    "@RRRRR       BBBB@",
    "@HHHH    P  BBBBB@",
    "@RRRRR       BBBB@",
    "@HHHHH  P P BBBBB@",
    "@RRRRR       BBBB@",
    "@HHHH       BBBBB@",
    "@RRRRR       BBBB@",
    "@HHHHH      BBBBB@",
    "@RRRRR       BBBB@",
    "@HHHH       BBBBB@",
    "@@@@@@@@@@@@@@@@@@",
)
SSD_HARVEST = (
    "@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@",
    "@ P   P      A    P AAAAA    P  A P  @",
    "@  P     A P AA    P    AAA    A  A  @",
    "@     A AAA  AAA    A    A AA AAAA   @",
    "@ A  AAA A    A  A AAA  A  A   A A   @",
    "@AAA  A A    A  AAA A  AAA        A P@",
    "@ A A  AAA  AAA  A A    A AA   AA AA @",
    "@  A A  AAA    A A  AAA    AAA  A    @",
    "@   AAA  A      AAA  A    AAAA       @",
    "@ P  A       A  A AAA    A  A      P @",
    "@A  AAA  A  A  AAA A    AAAA     P   @",
    "@    A A   AAA  A A      A AA   A  P @",
    "@     AAA   A A  AAA      AA   AAA P @",
    "@ A    A     AAA  A  P          A    @",
    "@       P     A         P  P P     P @",
    "@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@@",
)


def parse(drawing: Any, symbols: str) -> tuple[str, ...]:
    """The rows of a map given as text or as a list of rows. Raises ValueError, naming the row."""
    rows = drawing.splitlines() if isinstance(drawing, str) else drawing
    if not isinstance(rows, list | tuple) or not all(isinstance(row, str) for row in rows):
        raise ValueError("must be a block of text (`map: |`) or a list of quoted rows")
    drawn = [index for index, row in enumerate(rows) if row.strip()]
    if not drawn:
        raise ValueError("is empty")
    # Blank lines around the map go, but in a map without walls a full row of spaces is floor.
    full = [index for index, row in enumerate(rows) if row == FLOOR * len(rows[drawn[0]])]
    rows = rows[min(drawn + full) : max(drawn + full) + 1]
    if len(set(map(len, rows))) > 1 and len({len(row.rstrip()) for row in rows}) == 1:
        rows = [row.rstrip() for row in rows]

    width = Counter(map(len, rows)).most_common(1)[0][0]
    if len(rows) == 1 and isinstance(drawing, str):  # YAML has joined the lines
        raise ValueError("is one line; write `map: |` to keep line breaks, or a list of rows")
    if max(len(rows), width) > MAX_SIDE:
        raise ValueError(f"is {len(rows)} × {width}; the limit is {MAX_SIDE} × {MAX_SIDE}")
    for number, row in enumerate(rows, start=1):
        for column, symbol in enumerate(row, start=1):
            if symbol not in symbols:
                known = ", ".join(map(repr, symbols))
                raise ValueError(f"row {number}, column {column} has {symbol!r}; use {known}")
        if len(row) != width:
            raise ValueError(f"row {number} has {len(row)} cells, where most have {width}")
    return tuple(rows)
