"""Reading a CSV of numbers, as written or as a spreadsheet saved it again."""

import io
import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lio.errors import RunError
from lio.terminal import printable

_COUNTS = ["episodes", "diverged_at"]  # whole numbers, on which every figure and table relies
_NUMBER_LIKE = r"(?i)[-+−$€(]*[\d.,\s']*\d[\d.,\s']*(e[-+]?\d+|[-%)]|[a-z]{0,2})|[-+]?(nan|inf)|#.*"


def read_table(
    path: Path, keys: Sequence[str], warn: bool = True, names: Sequence[str] = ()
) -> pd.DataFrame:
    """`keys` are columns of whole numbers that together identify a row.

    The header may spell those and `names` in any letter case. Columns of text are left out, and
    are listed in the table's `attrs["text"]`.
    """
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise RunError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise RunError(f"{path} is not UTF-8 text; save it as CSV UTF-8") from None

    text = re.sub(r'(?i)\A"?sep=.[^\n]*', "", text)  # a spreadsheet's hint; the header shows it too
    header, last = text.lstrip("\n").partition("\n")[0], text.rpartition("\n")[2]
    separator = max(",;\t", key=header.count)
    if last.strip() and (last.count(separator) < header.count(separator) or last[-1] == separator):
        text = text.removesuffix(last)
        if warn:
            warnings.warn(f"{path}: the last line is cut short, and is left out", stacklevel=2)
    decimal_comma = separator != "," and bool(re.search(r"\d,\d", text))
    table = _parsed(path, text, separator, decimal_comma)

    table.columns = _spelt(path, list(table.columns), [*keys, *_COUNTS, *names])
    notes = [name for name in table if name not in [*keys, *_COUNTS] and _is_text(table[name])]
    table, whole = table.drop(columns=notes), [*keys, *_COUNTS]
    for key in keys:
        if key not in table:
            raise RunError(f"{path}: the first line must name the columns, and has no {key!r}")
    for name in table.columns:
        cells = table[name]
        if decimal_comma and not pd.api.types.is_numeric_dtype(cells):
            # Here a point can only separate thousands, which is refused.
            cells = cells.astype(str).str.replace(".", "?").str.replace(",", ".")
        numbers = pd.to_numeric(cells, errors="coerce")
        wrong = numbers.isna() & table[name].notna()
        if name in whole:
            wrong |= numbers % 1 != 0
        if wrong.any():
            value = table[name][wrong].iloc[0]
            shown = "empty" if pd.isna(value) else repr(str(value))
            raise RunError(
                f"{path}, line {wrong.idxmax()}: {name!r} is {shown}, "
                f"not a plain {'whole ' * (name in whole)}number; "
                "save it without thousands separators, units or added rows"
            )
        table[name] = numbers.astype(int) if name in whole else numbers
    repeated = table.duplicated(list(keys))
    if repeated.any():
        raise RunError(f"{path}, line {repeated.idxmax()}: repeats an earlier {' and '.join(keys)}")
    table = table.sort_values(list(reversed(keys))).reset_index(drop=True)
    table.attrs["text"] = notes
    return table


def warn_of_gaps(table: pd.DataFrame, columns: Sequence[str], path: Path, effect: str) -> None:
    """Name the cells that are empty or infinite, although their seed had not diverged."""
    sound = table[table["diverged_at"] == 0] if "diverged_at" in table else table
    for column in columns:
        # Before any learning, the columns that describe it are empty.
        if len(gaps := sound[~np.isfinite(sound[column]) & (sound["iteration"] > 0)]):
            seeds = [str(seed) for seed in gaps["seed"].unique()]
            message = (
                f"{path}: {column!r} is empty or infinite for seed {', '.join(seeds[:10])}"
                f"{', ...' * (len(seeds) > 10)} (last at iteration {gaps['iteration'].max():,}), "
                f"which {effect} there"
            )
            warnings.warn(printable(message), stacklevel=2)


def _spelt(path: Path, header: list[str], known: Sequence[str]) -> list[str]:
    """Where the letter case of a known name was changed, unknown names are taken as lower case."""
    spelling = {name.lower(): name for name in known}
    if all(name in known or name.lower() not in spelling for name in header):
        return header
    spelt = [name if name in known else spelling.get(name.lower(), name.lower()) for name in header]
    if len(set(spelt)) < len(spelt):
        raise RunError(f"{path}: two of its columns differ only in letter case; rename one")
    return spelt


def _is_text(cells: "pd.Series[Any]") -> bool:
    """A column that is mostly numbers is no note, and its other cells are mistakes to report."""
    if pd.api.types.is_numeric_dtype(cells):
        return False
    return bool(cells.dropna().astype(str).str.strip().str.fullmatch(_NUMBER_LIKE).mean() < 0.5)


def _parsed(path: Path, text: str, separator: str, decimal_comma: bool) -> pd.DataFrame:
    """The table, indexed by line number, without empty rows or unnamed columns."""
    blank = len(text) - len(text.lstrip("\n"))
    try:
        with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            table = pd.read_csv(
                io.StringIO(text[blank:]),
                sep=separator,
                decimal="," if decimal_comma else ".",
                skipinitialspace=True,
                skip_blank_lines=False,
                index_col=False,
                low_memory=False,
            )
    except pd.errors.EmptyDataError:
        raise RunError(f"{path} is empty") from None
    except (pd.errors.ParserError, pd.errors.ParserWarning) as error:
        reason = str(error).rpartition("error: ")[2].strip()
        raise RunError(f"{path}: its rows do not fit its first line ({reason})") from None
    table.index += 2 + blank
    table.columns = table.columns.str.strip()
    return table.loc[:, ~table.columns.str.startswith("Unnamed: ")].dropna(how="all")
