"""Reading a CSV of numbers, as written or as a spreadsheet saved it again."""

import io
import re
import warnings
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from lio.errors import RunError


def read_table(path: Path, keys: Sequence[str], warn: bool = True) -> pd.DataFrame:
    """`keys` are columns of whole numbers that together identify a row."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise RunError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise RunError(f"{path} is not UTF-8 text; save it as CSV UTF-8") from None

    header, last = text.lstrip("\n").partition("\n")[0], text.rpartition("\n")[2]
    separator = max(",;\t", key=header.count)
    if last.strip() and (last.count(separator) < header.count(separator) or last[-1] == separator):
        text = text.removesuffix(last)
        if warn:
            warnings.warn(f"{path}: the last line is cut short, and is left out", stacklevel=2)
    decimal_comma = separator != "," and bool(re.search(r"\d,\d", text))
    table = _parsed(path, text, separator, decimal_comma)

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
        if name in keys:
            wrong |= numbers % 1 != 0
        if wrong.any():
            value = table[name][wrong].iloc[0]
            shown = "empty" if pd.isna(value) else repr(str(value))
            raise RunError(
                f"{path}, line {wrong.idxmax()}: {name!r} is {shown}, "
                f"not a plain {'whole ' * (name in keys)}number; "
                "save it without thousands separators, units or added rows"
            )
        table[name] = numbers.astype(int) if name in keys else numbers
    repeated = table.duplicated(list(keys))
    if repeated.any():
        raise RunError(f"{path}, line {repeated.idxmax()}: repeats an earlier {' and '.join(keys)}")
    return table.sort_values(list(reversed(keys))).reset_index(drop=True)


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
