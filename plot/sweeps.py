"""A sweep's ranking, and how the result depends on each setting."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lio.errors import RunError
from lio.plot import cells, statistics
from lio.plot.canvas import panels
from lio.plot.drawing import plain_ticks
from lio.plot.style import COLOURS
from lio.terminal import printable

Combinations = Sequence[Mapping[str, Any]]

as_csv = cells.as_csv


def ranking(
    finals: pd.DataFrame, metric: str, combinations: Combinations, floor: float = np.nan
) -> pd.DataFrame:
    """A row per combination, the highest interquartile mean first; `finals` has one per seed.

    A seed that went non-finite fails, and gets the lowest of `floor` and the seeds' values.
    """
    if metric not in finals:
        raise RunError(f"there is no column {metric!r}; there are {', '.join(finals.columns)}")
    rows, lowest = [], np.fmin(finals[metric].min(), floor)
    for number, seeds in finals.groupby("combination"):
        values = seeds[metric].fillna(lowest).to_numpy()
        iqm = statistics.iqm(values)
        threshold = seeds["success_above"].iloc[0]
        rows.append(
            {
                "combination": number,
                **{key: _shown(x) for key, x in combinations[int(str(number))].items()},
                "seeds": len(values),
                "non_finite": int((seeds["diverged_at"] > 0).sum()),
                "iqm": iqm.value,
                "low": iqm.low,
                "high": iqm.high,
                "mean": values.mean(),
                "worst": values.min(),
                "success": np.nan
                if np.isnan(threshold)
                else (seeds["collective_return"] > threshold).mean(),
            }
        )
    order = {"iqm": False, "non_finite": True, "mean": False, "combination": True}
    return pd.DataFrame(rows).sort_values(list(order), ascending=list(order.values()))


def _shown(value: Any) -> Any:
    is_plain = isinstance(value, int | float | str) and not isinstance(value, bool)
    return value if is_plain else json.dumps(value, default=str)


def as_text(table: pd.DataFrame) -> str:
    keys, shown = list(table.columns[1 : list(table.columns).index("seeds")]), cells.shown
    head = [*keys, "seeds", "IQM", "95% interval", "mean", "worst", "succeed"]
    rows = [
        [
            *(f"{row[key]:g}" if isinstance(row[key], float) else str(row[key]) for key in keys),
            cells.seeds_cell(row),
            shown("{:.2f}", row["iqm"]),
            shown("[{:.2f}, {:.2f}]", row["low"], row["high"]),
            shown("{:.2f}", row["mean"]),
            shown("{:.2f}", row["worst"]),
            shown("{:.0%}", row["success"]),
        ]
        for row in table.to_dict("records")
    ]
    return printable(cells.aligned([head, *rows]))


def sensitivity(table: pd.DataFrame, combinations: Combinations, metric: str, path: Path) -> None:
    """A panel per setting: each combination's IQM, their mean by value, and the winner."""
    keys = list(combinations[0])
    columns = min(len(keys), 3)
    with panels(-(-len(keys) // columns), columns, path) as (figure, grid):
        for axes, key in zip(grid.flat, keys, strict=False):
            x = table[key]
            if not pd.api.types.is_numeric_dtype(x):
                names = list(dict.fromkeys(str(_shown(each[key])) for each in combinations))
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
