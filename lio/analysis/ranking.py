"""A sweep's ranking."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lio.analysis import cells, statistics
from lio.errors import RunError
from lio.terminal import printable

Combinations = Sequence[Mapping[str, Any]]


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
                **{key: as_cell(x) for key, x in combinations[int(str(number))].items()},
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


def as_cell(value: Any) -> Any:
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
