"""Cross-play as heat maps, and self-play against cross-play in words."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from lio.plot import statistics
from lio.plot.canvas import panels
from lio.plot.statistics import LEAST_SEEDS, Estimate
from lio.plot.style import PAGE_WIDTH
from lio.terminal import printable

METRICS = ["collective_return", "incentives_given"]
_MOST_LABELS = 12  # more would overlap, so their members are numbered in the order of the CSV


def _matrix(table: pd.DataFrame, metric: str) -> np.ndarray:
    return table.pivot_table(metric, "row", "column").to_numpy()


def heat_maps(table: pd.DataFrame, labels: Sequence[str], path: Path) -> None:
    partner = "its partner" if "seat_2" in table else "seat 1"
    with panels(1, len(METRICS), path, size=(PAGE_WIDTH, 3.6)) as (figure, grid):
        for axes, metric in zip(grid[0], METRICS, strict=True):
            figure.colorbar(axes.imshow(_matrix(table, metric), cmap="cividis"), shrink=0.8)
            axes.set(title=metric.replace("_", " "), ylabel="seat 0", xlabel=partner)
            axes.grid(False)
            axes.locator_params(integer=True)
            if len(labels) <= _MOST_LABELS:
                names = [printable(label) for label in labels]
                axes.set_xticks(range(len(names)), names, rotation=90)
                axes.set_yticks(range(len(names)), names)


def mean_and_interval(matrix: np.ndarray, cross: bool) -> Estimate:
    """Of the diagonal or of the rest. A jackknife leaves out each member's row and column."""
    n = len(matrix)
    if not cross:
        return statistics.mean(np.diagonal(matrix))
    others = matrix * (1 - np.eye(n))
    value = others.sum() / (n * (n - 1))
    if n < LEAST_SEEDS:
        return Estimate(value)
    without_each = (others.sum() - others.sum(axis=0) - others.sum(axis=1)) / ((n - 1) * (n - 2))
    return statistics.student(value, (n - 1) * without_each.var(), n - 1)


def summary(table: pd.DataFrame) -> str:
    lines = []
    for metric in METRICS:
        matrix = _matrix(table, metric)
        for kind in ["self-play", "cross-play"][: len(matrix)]:
            mean, low, high = mean_and_interval(matrix, cross=kind == "cross-play")
            spread = (
                f" (95% interval {low:.2f} to {high:.2f})" if len(matrix) >= LEAST_SEEDS else ""
            )
            lines.append(f"{metric.replace('_', ' '):<18}{kind:<11}{mean:7.2f}{spread}")
    return "\n".join(lines)
