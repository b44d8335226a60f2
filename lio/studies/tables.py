"""The tables behind a study's answers. `size` is the range of returns, which sets the decimals."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lio.analysis import statistics
from lio.analysis.cells import Cells, estimate_cell, seeds_cell, shown
from lio.analysis.pay import Rows
from lio.analysis.payoffs import Change
from lio.analysis.statistics import Estimate
from lio.studies.found import Found, Table

CURVES = ["collective_return", "incentives_given"]
_PARTS = {"return": "game reward", "received": "pay received", "given": "pay given"}


def returns(runs: Sequence[Found], control: Found | None, stake: float, size: float) -> Table:
    rows: Rows = []
    metric = runs[0].cell.metric
    for run in runs:
        values, bar, lost = (
            run.last(),
            run.experiment.game["success_above"],
            run.experiment.diverged,
        )
        unpaid = control.last() if control and run is not control else np.array([])
        gain = statistics.difference(values, unpaid)
        rows.append(
            {"method": run.method, "seeds": len(values) + len(lost), "non_finite": len(lost)}
            | {"succeed": np.nan if bar is None else np.sum(values > bar)}
            | {"median": statistics.median(values).value, "share_of_stake": gain.value / stake}
            | statistics.mean(values).columns("return")
            | gain.columns("gain")
            | (statistics.mean(run.last(metric)).columns(metric) if metric else {})
        )
    head = ["method", "seeds", "succeed", "median", "collective return", "gain", "of the stake"]
    cells = [head + ([metric] if metric else [])] + [
        [
            *(row["method"], seeds_cell(row), shown("{:.0f}", row["succeed"])),
            *(_cell(row, name, size) for name in ("median", "return", "gain")),
            shown("{:z.0%}", row["share_of_stake"]),
            *([_cell(row, metric, None)] if metric else []),
        ]
        for row in rows
    ]
    return Table("returns", pd.DataFrame(rows), _filled(cells))


def agents(runs: Sequence[Found], changes: Mapping[str, Sequence[Change]], size: float) -> Table:
    """`changes` are by method. A role has no parts, because its agent differs by seed."""
    rows: Rows = []
    for run in runs:
        for k, name in enumerate(run.findings.agents):
            change = changes[run.method][k] if run.method in changes else None
            payoff = change.paid[-1] if change else run.last(f"net_return_{k}")
            parts = _PARTS if not change or change.name == name else ()
            rows.append(
                {"method": run.method, "agent": change.name if change else name}
                | {part: statistics.mean(run.last(f"{part}_{k}")).value for part in parts}
                | statistics.mean(payoff).columns("payoff")
                | (change.gain if change else Estimate()).columns("gain")
                | {"seeds_lost": change.seeds_lost if change else np.nan}
            )
    cells = [["method", "agent", *_PARTS.values(), "payoff", "gain", "seeds lost"]] + [
        [
            *(row["method"], row["agent"]),
            *(_cell(row, name, size) for name in (*_PARTS, "payoff", "gain")),
            shown("{:.0f}", row["seeds_lost"]),
        ]
        for row in rows
    ]
    return Table("agents", pd.DataFrame(rows), _filled(cells))


def listed(name: str, runs: Sequence[Found]) -> Table | None:
    """Return one field of the runs' findings."""
    rows = pd.DataFrame(
        {"method": run.method, "seed": run.findings.seed} | row
        for run in runs
        for row in getattr(run.findings, name)
    )
    body = [
        [shown("{:z.3g}", x) if isinstance(x, float) else str(x) for x in row]
        for row in rows.values
    ]
    return Table(name, rows, [list(rows.columns), *body]) if body else None


def _cell(row: Mapping[str, Any], name: str, size: float | None) -> str:
    value, low, high = (row.get(name + end, np.nan) for end in ("", "_low", "_high"))
    return estimate_cell(value, low, high, like=size)


def _filled(cells: Cells) -> Cells:
    """Leave out the columns that have only a heading."""
    columns = [column for column in zip(*cells, strict=True) if any(column[1:])]
    return [list(row) for row in zip(*columns, strict=True)]
