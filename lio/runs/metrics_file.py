"""Appending to metrics.csv, and cutting it back to a checkpoint."""

import os
import shutil
import warnings
from pathlib import Path

import numpy as np

from lio.errors import InputError
from lio.files.tables import read_table
from lio.files.writing import naming, write_text

Columns = dict[str, np.ndarray]  # each [seed]


class MetricsFile:
    def __init__(self, path: Path, columns: list[str], before: int, expected_rows: int) -> None:
        """Keep the `expected_rows` rows from before iteration `before`, and drop the rest."""
        self.path, self.columns = path, columns
        kept: Columns = {name: np.zeros(0) for name in columns}
        if expected_rows:
            table = read_table(
                path, columns[: columns.index("iteration") + 1], warn=False, names=columns
            )
            if table.attrs["text"]:
                notes = shutil.copy(path, path.with_name(f"metrics_with_notes_{before}.csv"))
                warnings.warn(f"the columns of text in {path} are kept in {notes}", stacklevel=2)
            table = table[table["iteration"] < before]
            if len(table) != expected_rows:
                raise InputError(
                    f"{path} has {len(table)} rows before iteration {before}, where the checkpoint "
                    f"expects {expected_rows}; restore the file, or remove later checkpoints"
                )
            # An edited method may log other columns than before; none is dropped.
            self.columns = [*columns, *(name for name in table.columns if name not in columns)]
            kept = {str(name): column.to_numpy() for name, column in table.items()}
        write_text(path, ",".join(self.columns) + "\n" + self._lines(kept))
        self.rows = expected_rows

    def append(self, values: Columns) -> None:
        with naming(self.path), self.path.open("a", encoding="utf-8", newline="") as file:
            file.write(self._lines(values))
        self.rows += len(values["seed"])

    def sync(self) -> None:
        """A checkpoint counts on these rows, so they reach the disk before it does."""
        with naming(self.path), self.path.open("ab") as file:
            os.fsync(file.fileno())

    def _lines(self, values: Columns) -> str:
        missing = np.full(len(values["seed"]), np.nan)
        cells = [_formatted(values.get(name, missing)) for name in self.columns]
        return "".join(",".join(row) + "\n" for row in zip(*cells, strict=True))


def _formatted(column: np.ndarray) -> list[str]:
    """Text that reads back to the same text, whether a column comes back as integers or floats."""
    return [str(int(x)) if x % 1 == 0 and abs(x) < 1e15 else _float(x) for x in column.tolist()]


def _float(x: float) -> str:
    rounded = float(f"{x:.7g}")
    return str(int(rounded)) if rounded % 1 == 0 and abs(rounded) < 1e15 else f"{x:.7g}"
