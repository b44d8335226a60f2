"""A finished run of a study, and the form of an answer about such runs."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from lio.analysis.cells import Cells
from lio.analysis.experiments import Experiment
from lio.runs.provenance import edited_files
from lio.runs.run import Run
from lio.studies import findings
from lio.studies.cells import Cell
from lio.studies.findings import Findings


class Found:
    def __init__(self, cell: Cell, path: Path) -> None:
        self.cell, self.method, self.run = cell, cell.method, Run(path)
        self.experiment = Experiment(cell.method, [self.run])

    @cached_property
    def findings(self) -> Findings:
        found = findings.read(self.run.path)
        assert found is not None
        return found

    @cached_property
    def is_current(self) -> bool:
        """Whether it is known to have been trained by the code as that now stands."""
        recorded = self.run.record.get("source")
        return bool(recorded and not edited_files(recorded, [self.cell.config]))

    def last(self, column: str = "collective_return") -> np.ndarray:
        """Return the last value of each seed that stayed finite."""
        values = self.experiment.last(column)
        return np.asarray(values[np.isfinite(values)])


class Table(NamedTuple):
    name: str
    rows: pd.DataFrame  # for its CSV file
    cells: Cells


class Answer(NamedTuple):
    question: str
    sentences: Sequence[str]  # the first is the answer itself
    figures: Sequence[tuple[str, Figure]] = ()  # each with what it shows
    tables: Sequence[Table] = ()
    note: str = ""
