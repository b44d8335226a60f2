"""The pieces that every figure is made of."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, NullFormatter

from lio.errors import RunError
from lio.plot.experiments import Experiment
from lio.plot.statistics import interval
from lio.plot.style import RC
from lio.runs.files import replacing
from lio.terminal import printable

MAX_POINTS = 500
FEW_SEEDS = 10


@contextmanager
def panels(rows: int, columns: int, *paths: Path) -> Iterator[tuple[Figure, Any]]:
    """A figure and its `[row, column]` axes, saved to `paths` on leaving. It needs no display."""
    for path in paths:
        if path.suffix.lower() not in (".png", ".pdf", ".svg"):
            raise RunError(f"{path}: a figure's name must end in .png, .pdf or .svg")
    with matplotlib.rc_context(RC):  # type: ignore[arg-type]
        figure = Figure((max(5.2 * columns, 6.5), 3.6 * rows + 0.9), layout="constrained")
        yield figure, figure.subplots(rows, columns, squeeze=False)
        for path in paths:
            path.parent.mkdir(parents=True, exist_ok=True)
            kind = path.suffix[1:].lower()
            with replacing(path) as file:
                undated = {"CreationDate": None} if kind == "pdf" else None
                figure.savefig(file, format=kind, metadata=undated)


def curve(axes: Axes, experiment: Experiment, values: pd.DataFrame, colour: str) -> Line2D:
    """Draw the mean of `values` `[evaluation, seed]` with its interval, and each seed if few."""
    episodes = experiment.by_seed("episodes").mean(axis=1).to_numpy()
    shown = np.unique(np.linspace(0, len(values) - 1, MAX_POINTS).round().astype(int))
    x, values = episodes[shown], values.iloc[shown]
    if values.shape[1] > 1:
        low, high = interval(values.to_numpy(float))
        axes.fill_between(x, low, high, color=colour, alpha=0.2, linewidth=0)
        if values.shape[1] <= FEW_SEEDS:
            axes.plot(x, values.to_numpy(), color=colour, alpha=0.25, linewidth=0.5)
    marker = "o" if len(x) == 1 else None
    (line,) = axes.plot(x, values.mean(axis=1), color=colour, linewidth=1.6, marker=marker)
    axes.set_xlabel("episodes played")
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    return line


def plain_ticks(axis: Axis) -> None:
    """For a log scale, whose own labels are TeX; figures here leave TeX unparsed."""
    axis.set_major_formatter("{x:g}")
    axis.set_minor_formatter(NullFormatter())


def mark_optimum(axes: Axes, experiments: list[Experiment]) -> None:
    for optimum in {experiment.game["optimum"] for experiment in experiments} - {None}:
        axes.axhline(optimum, color="0.35", linestyle="--", linewidth=1)
        axes.annotate(
            f"optimum {optimum:g}",
            (0.01, optimum),
            (0, 2),
            axes.get_yaxis_transform(),
            "offset points",
            color="0.35",
            fontsize="small",
        )


def caption(experiment: Experiment, name: str | None = None) -> str:
    """A legend entry that says how many seeds stand behind a curve."""
    seeds = experiment.metrics["seed"].nunique()
    notes = [f"{seeds} seed{'s' * (seeds > 1)}"]
    if experiment.diverged:
        notes.append(f"{len(experiment.diverged)} non-finite")
    if not experiment.finished:
        notes.append("unfinished")
    return printable(f"{name or experiment.label} ({', '.join(notes)})")
