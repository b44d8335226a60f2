"""How a sweep's result depends on each setting."""

from pathlib import Path

import pandas as pd

from lio.analysis.ranking import Combinations, as_cell
from lio.plot.canvas import panels
from lio.plot.drawing import plain_ticks
from lio.plot.style import COLOURS
from lio.terminal import printable


def sensitivity(table: pd.DataFrame, combinations: Combinations, metric: str, path: Path) -> None:
    """A panel per setting: each combination's IQM, their mean by value, and the winner."""
    keys = list(combinations[0])
    columns = min(len(keys), 3)
    with panels(-(-len(keys) // columns), columns, path) as (figure, grid):
        for axes, key in zip(grid.flat, keys, strict=False):
            x = table[key]
            if not pd.api.types.is_numeric_dtype(x):
                names = list(dict.fromkeys(str(as_cell(each[key])) for each in combinations))
                x = x.astype(str).map(names.index)
                axes.set_xticks(range(len(names)), list(map(printable, names)))
            elif x.max() >= 10 * (least := x[x > 0].min()) and x.min() >= 0:
                if x.min():
                    axes.set_xscale("log")
                else:
                    axes.set_xscale("symlog", linthresh=least)
                plain_ticks(axes.xaxis)
            else:
                axes.locator_params("x", nbins=4)
            bins = x if x.nunique() <= 8 else pd.qcut(x, 5, duplicates="drop")
            middles = [each.groupby(bins, observed=True).mean() for each in (x, table["iqm"])]
            axes.plot(
                x, table["iqm"], "o", ms=4, color=COLOURS[0], alpha=0.4, label="a combination"
            )
            axes.plot(*middles, "_-", color="black", label="mean")
            axes.plot(x.iloc[0], table["iqm"].iloc[0], "*", ms=9, color=COLOURS[1], label="winner")
            axes.set(xlabel=printable(key), ylabel=printable(f"IQM of {metric}"))
        for axes in grid.flat[len(keys) :]:
            axes.remove()
        figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
