"""Cross-play as heat maps."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from lio.analysis.crossplay import METRICS, by_pair
from lio.plot.canvas import panels
from lio.plot.style import PAGE_WIDTH
from lio.terminal import printable

_MOST_LABELS = 12  # more would overlap, so their members are numbered in the order of the CSV


def heat_maps(table: pd.DataFrame, labels: Sequence[str], path: Path) -> None:
    partner = "its partner" if "seat_2" in table else "seat 1"
    with panels(1, len(METRICS), path, size=(PAGE_WIDTH, 3.6)) as (figure, grid):
        for axes, metric in zip(grid[0], METRICS, strict=True):
            figure.colorbar(axes.imshow(by_pair(table, metric), cmap="cividis"), shrink=0.8)
            axes.set(title=metric.replace("_", " "), ylabel="seat 0", xlabel=partner)
            axes.grid(False)
            axes.locator_params(integer=True)
            if len(labels) <= _MOST_LABELS:
                names = [printable(label) for label in labels]
                axes.set_xticks(range(len(names)), names, rotation=90)
                axes.set_yticks(range(len(names)), names)
