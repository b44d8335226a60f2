"""Tables as aligned text, CSV and LaTeX. A name stays text in each of them."""

import re
from typing import Any

import numpy as np
import pandas as pd

from lio.terminal import printable

Cells = list[list[str]]  # by row


def as_csv(table: pd.DataFrame) -> str:
    # A leading apostrophe keeps a spreadsheet from running a name as a formula.
    names = {
        str(column): [re.sub(r"^(?=[=+\-@])", "'", printable(str(name))) for name in cells]
        for column, cells in table.select_dtypes(exclude="number").items()
    }
    return table.assign(**names).to_csv(index=False, float_format="%.6g", lineterminator="\n")


def aligned(cells: Cells) -> str:
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = [[row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in cells]
    return "".join("  ".join(line).rstrip() + "\n" for line in lines)


def tabular(cells: Cells, head_rows: int = 1) -> str:
    """Return a LaTeX tabular, which needs the booktabs package."""
    rows = ["{}" + " & ".join(map(_escaped, row)) + r" \\" for row in cells]
    start = rf"\begin{{tabular}}{{l{'r' * (len(cells[0]) - 1)}}}"
    head, body = rows[:head_rows], rows[head_rows:]
    return "\n".join(
        [start, r"\toprule", *head, r"\midrule", *body, r"\bottomrule", r"\end{tabular}", ""]
    )


def name_cell(name: str) -> str:
    return printable(name).replace("\n", " ")


def shown(template: str, *values: float) -> str:
    return "" if np.isnan(values).any() else template.format(*values)


def seeds_cell(row: Any) -> str:
    return f"{row['seeds']}" + (f" ({row['non_finite']} non-finite)" if row["non_finite"] else "")


def estimate_cell(value: float, low: float, high: float, like: float | None = None) -> str:
    """Return "value [low, high]", with the decimals that three digits of it, or of `like`, need."""
    size = like or max((abs(x) for x in (value, low, high) if np.isfinite(x)), default=0) or 1
    decimals = int(np.clip(2 - np.floor(np.log10(size)), 0, 8))
    text = [f"{x:z,.{decimals}f}" if np.isfinite(x) else "never" for x in (value, low, high)]
    return "" if np.isnan(value) else text[0] if np.isnan(low) else "{} [{}, {}]".format(*text)


def number(value: float, like: float | None = None) -> str:
    """Return a figure for a sentence, with two digits or all those before its point."""
    return estimate_cell(value, np.nan, np.nan, 10 * (like or abs(value)) or 100)


def _escaped(text: str) -> str:
    named = {"\\": "backslash", "~": "asciitilde", "^": "asciicircum", "<": "less", ">": "greater"}
    return re.sub(
        r"[\\~^<>&%$#_{}]",
        lambda c: rf"\text{named[c[0]]}{{}}" if c[0] in named else "\\" + c[0],
        text,
    )
