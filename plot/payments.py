"""The figure of who pays whom, and for what."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import CenteredNorm
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lio.analysis.pay import Pay
from lio.plot.canvas import panels
from lio.plot.style import PAGE_WIDTH
from lio.terminal import printable, shortened

_MOST_NAMES = 10  # on an axis; more are numbered
_MOST_WRITTEN = 3  # columns that have room for their numbers
_LONGEST_NAME = 14


def draw(
    by_iteration: Mapping[int, Pay],
    agents: Sequence[str],
    actions: Sequence[str],
    title: str,
    font: str | None = None,
) -> Figure:
    """Draw a column for each checkpoint. Fines get a row of their own, if there are any."""
    paid, fined, by_action = map(
        np.array, zip(*(x[:3] for x in by_iteration.values()), strict=True)
    )
    agents = agents or [str(agent) for agent in range(paid.shape[1])]
    givers, among = list(agents), np.where(np.eye(len(agents)), np.nan, np.array([paid, fined]))
    outside = np.diagonal([paid, fined], axis1=2, axis2=3)[:, :, None]
    if outside.any():
        givers, among = [*agents, "designer"], np.concatenate([among, outside], axis=2)
    rows = [("pay in an episode", among[0], "giver", givers, "recipient", agents)]
    if fined.any():
        rows.append(("fines in an episode", -among[1], "giver", givers, "recipient", agents))
    rows.append(("net pay at a step", by_action, "recipient", list(agents), "its action", actions))

    width = min(PAGE_WIDTH, 1.4 + 1.5 * len(paid))
    with panels(len(rows), len(paid), size=(width, 0.7 + 1.4 * len(rows)), font=font) as (
        figure,
        grid,
    ):
        for row, (meaning, tables, down, row_names, across, names) in zip(grid, rows, strict=True):
            scale = CenteredNorm(0, np.abs(np.nan_to_num(tables)).max() or 1)
            for axes, table in zip(row, tables, strict=True):
                image = _heat_map(axes, table, scale)
                _name_ticks(axes.xaxis, names)
                _name_ticks(axes.yaxis, row_names)
                axes.tick_params(length=0, labelleft=axes is row[0])
                axes.tick_params("x", labelrotation=90 * (len("".join(names)) > 12))
                axes.set_xlabel(across)
            row[0].set_ylabel(down)
            figure.colorbar(image, ax=row, label=meaning, aspect=10, pad=0.02)
        for axes, iteration in zip(grid[0], by_iteration, strict=True):
            axes.set_title(f"iteration {iteration:,}")
        figure.suptitle(printable(title) + ": nobody pays" * (not (paid.any() or fined.any())))
    return figure


def _heat_map(axes: Axes, table: np.ndarray, scale: CenteredNorm) -> Any:
    """Pay is blue and fines are red. A cell without a number is grey."""
    colours = matplotlib.colormaps["RdBu"].with_extremes(bad="0.85")
    image = axes.imshow(table, colours, scale, aspect="auto", interpolation="nearest")
    axes.grid(False)
    if table.shape[1] <= _MOST_WRITTEN and len(table) <= 2 * _MOST_WRITTEN:
        decimals = int(np.clip(2 - np.floor(np.log10(scale.halfrange)), 0, 2))
        for row, column in np.argwhere(np.isfinite(table)):
            value = table[row, column]
            colour = "white" if abs(value) > 0.6 * scale.halfrange else "black"
            text = f"{value:z.{decimals}f}"
            axes.text(column, row, text, color=colour, size=7, ha="center", va="center")
    return image


def _name_ticks(axis: Axis, names: Sequence[str]) -> None:
    if len(names) > _MOST_NAMES:
        axis.set_major_locator(MaxNLocator(4, integer=True))
    else:
        axis.set_ticks(range(len(names)), [shortened(name, _LONGEST_NAME) for name in names])
