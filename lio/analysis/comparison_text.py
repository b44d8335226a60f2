"""Laying out the rows of `lio compare` for a reader."""

from typing import Any

import numpy as np
import pandas as pd

from lio.analysis.cells import (
    Cells,
    aligned,
    as_csv,
    estimate_cell,
    name_cell,
    seeds_cell,
    shown,
    tabular,
)
from lio.analysis.games import TITLES
from lio.errors import InputError

# What the cells of a table of methods by games can show.
STATISTICS = {
    "iqm": "interquartile mean of the last evaluation",
    "mean": "mean of the last evaluation",
    "area": "area under the curve, as its mean height",
    "steps": "median game steps to the threshold",
    "beats": "probability of beating the first method",
}


def report(table: pd.DataFrame, kind: str = "text", statistic: str | None = None) -> str:
    """Return `compare`'s rows as text, latex or csv. A `statistic` asks for methods by games."""
    if kind == "csv":
        return as_csv(table)
    if statistic == "steps" and table["steps"].isna().all():
        raise InputError("steps need a --threshold, and runs that have the column env_steps")
    if statistic or "score" in table:
        cells = _by_games(table, statistic or "iqm")
        note = f"Games: {STATISTICS[statistic or 'iqm']}. Brackets: 95% intervals."
        note += " Score: mean of the normalised last evaluations." * ("score" in table)
        note += f" First: {name_cell(table['method'].iloc[0])}.\n"
        return note + aligned(cells) if kind == "text" else f"% {note}{tabular(cells, 2)}"
    each = [rows for _, rows in table.groupby("metric", sort=False)]
    if kind == "latex":
        return "\n".join(map(as_latex, each))
    return "\n".join(f"{as_text(rows)}\n{aligned(_learning(rows))}" for rows in each)


def as_text(table: pd.DataFrame) -> str:
    return aligned(_last_evaluation(table))


def as_latex(table: pd.DataFrame) -> str:
    return tabular(_last_evaluation(table))


FORMATS = {"text": as_text, "csv": as_csv, "latex": as_latex}


def cell(row: Any, name: str, like: float | None = None) -> str:
    """Return a statistic with its interval, or with the seeds themselves where they are few."""
    prefix = "" if name == "mean" else f"{name}_"
    like = 1 if name.startswith("beats") else like
    text = estimate_cell(row[name], row[f"{prefix}low"], row[f"{prefix}high"], like)
    return f"{text} ({row['values']})" if name in ("mean", "iqm") and row["values"] else text


def _last_evaluation(table: pd.DataFrame) -> Cells:
    head = ["seeds", "mean", "95% interval", "IQM", "worst", "succeed", "vs. first"]
    rows = [[name_cell(table["metric"].iloc[0]), *head]]
    for row in table.to_dict("records"):
        interval = shown("[{:.2f}, {:.2f}]", row["low"], row["high"])
        rows.append(
            [
                name_cell(row["run"]),
                seeds_cell(row),
                shown("{:.2f}", row["mean"]),
                f"seeds: {row['values']}" if row["values"] else interval,
                shown("{:.2f}", row["iqm"]),
                shown("{:.2f}", row["worst"]),
                shown("{:.0%}", row["success"]),
                shown("{:+.2f}", row["difference"])
                + shown(" [{:+.2f}, {:+.2f}]", row["difference_low"], row["difference_high"]),
            ]
        )
    return rows


def _learning(table: pd.DataFrame) -> Cells:
    head = ["P(beats first)", "area under curve", "threshold", "reach it", "median steps to it"]
    rows = [[name_cell(table["metric"].iloc[0]), *head]]
    for row in table.to_dict("records"):
        level = [shown("{:g}", row["threshold"]), shown("{:.0%}", row["reached"])]
        rows.append(
            [
                name_cell(row["run"]),
                cell(row, "beats"),
                cell(row, "area"),
                *level,
                cell(row, "steps"),
            ]
        )
    return rows if table["threshold"].notna().any() else [row[:3] for row in rows]


def _by_games(table: pd.DataFrame, statistic: str) -> Cells:
    """Return a row for each method, and a column for each game and metric."""
    columns: dict[tuple[str, str], dict[str, str]] = {}
    rows = table.to_dict("records")
    for row in sorted(rows, key=lambda row: list(table["game"]).index(row["game"])):
        notes = " (unfinished)" * row["run"].endswith(" (unfinished)")
        notes += f" ({row['non_finite']} non-finite)" * bool(row["non_finite"])
        if row["values"] and statistic not in ("mean", "iqm"):
            notes += f" ({row['seeds']} seeds)"
        text = cell(row, statistic) + notes
        game = TITLES.get(row["game"], str(row["game"]))
        columns.setdefault((game, row["metric"]), {})[row["method"]] = text
    for name, title in {"score": "normalised score", "beats_overall": "P(beats first)"}.items():
        for row in (row for row in rows if not np.isnan(row.get(name, np.nan))):
            columns.setdefault((title, row["metric"]), {})[row["method"]] = cell(row, name)
    head = [["", *map(name_cell, names)] for names in zip(*columns, strict=True)]
    return head + [
        [name_cell(method), *(column.get(method, "") for column in columns.values())]
        for method in table["method"].unique()
    ]
