"""The rows of `lio audit`, summed up over the seeds."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lio.analysis import statistics
from lio.analysis.cells import Cells, aligned, estimate_cell, name_cell, number

_COLUMNS = ["payoff", "gain", "collective_return", "group_loss"]
DEVIATIONS = {
    "on": "by acting otherwise",
    "halved": "by halving its pay",
    "stopped": "by stopping its pay",
}
_TEMPTING = 2.5  # times the least change that counts, because a trial is noisier than a run


def summary(table: pd.DataFrame) -> str:
    heading = f"means over {table['seed'].nunique()} seed(s), with 95% intervals"
    return "\n".join([heading, aligned(cells(table))])


def sentences(table: pd.DataFrame, names: Sequence[str], least: np.ndarray) -> list[str]:
    """The first is the answer. `table` names its agents, and `least` is from `least_changes`."""
    bars = dict(zip(names, _TEMPTING * least, strict=False))
    table = table.assign(bar=table["agent"].map(bars))
    known = table.dropna(subset="gain")
    if not known["incentives"].eq("on").any():
        return ["There is no telling, because no trial stayed finite.", *failures(table)]
    tempting = {key: _temptation(rows) for key, rows in known.groupby("incentives", sort=False)}
    found = [(*x, DEVIATIONS[str(key)]) for key, x in tempting.items() if x and key in DEVIATIONS]
    told = []
    for who, rows, how in sorted(found, key=lambda each: -each[1]["gain"].mean()):
        loss = rows["group_loss"].mean()
        group = f"lose {number(loss)}" if loss > _TEMPTING * least[-1] else "earn as much"
        told.append(f"{who} would gain {_amount(rows, known)} {how}, and the group would {group}.")
    audited = table["agent"].nunique()
    nobody = "no agent" if audited == len(names) else f"none of the {audited} audited agents"
    verdict = f"Yes: {nobody} would gain by acting otherwise"
    if len(cuts := known[known["incentives"] == "stopped"].groupby("agent")["gain"].mean()):
        loss = f", and {cuts.idxmin()} would lose {number(-cuts.min())} by stopping its pay"
        verdict += " or by paying less" + loss * bool(cuts.min() < -bars[str(cuts.idxmin())])
    told[:1] = [f"No: {told[0]}" if told else f"{verdict}."]
    if unpaid := tempting.get("off"):
        who, rows = unpaid
        told.append(
            f"With all pay off, {who} would gain {_amount(rows, known)} by acting otherwise."
        )
    return [*told, *failures(table)]


def _temptation(trials: pd.DataFrame) -> tuple[str, pd.DataFrame] | None:
    """Return who gains most, with its rows, if somebody gains in most of the seeds."""
    rows = most_tempted(trials[trials["gain"] > trials["bar"]])
    if 2 * len(rows) <= trials["seed"].nunique():
        return None
    agents = rows["agent"].value_counts().index
    if len(agents) > 3:
        return f"one of {len(agents)} agents, most often {agents[0]},", rows
    return " or ".join(agents), rows


def _amount(rows: pd.DataFrame, trials: pd.DataFrame) -> str:
    return f"{number(rows['gain'].mean())} (in {len(rows)} of {trials['seed'].nunique()} seeds)"


def most_tempted(table: pd.DataFrame) -> pd.DataFrame:
    """Return each seed's row of the largest gain. If any gain is unknown, so is the largest."""
    return table.sort_values("gain", na_position="last").groupby(["incentives", "seed"]).tail(1)


def failures(table: pd.DataFrame) -> list[str]:
    """Return a sentence, if there are trials without a result."""
    failed = table["gain"].isna().sum()
    sentence = f"{failed} of {len(table)} trials became non-finite, so their seeds are left out."
    return [sentence] if failed else []


def cells(table: pd.DataFrame) -> Cells:
    """Roles differ between seeds, so the last rows take each seed's most tempted agent."""
    tempted = most_tempted(table)
    parts = (
        [table, tempted.assign(agent="most tempted")] if table["agent"].nunique() > 1 else [table]
    )
    rows = [["agent", "incentives", *(name.replace("_", " ") for name in _COLUMNS)]]
    size = table["payoff"].abs().max()
    for part in parts:
        for agent in part["agent"].unique():
            own = part[part["agent"] == agent]
            for incentives in (
                x for x in table["incentives"].unique() if x in {*own["incentives"]}
            ):
                seeds = own[own["incentives"] == incentives]
                figures = (_cell(seeds[name], size) for name in _COLUMNS)
                rows.append([name_cell(str(agent)), incentives, *figures])
    return rows


def _cell(column: "pd.Series[float]", like: float) -> str:
    values = column.dropna().to_numpy()
    text = estimate_cell(*statistics.mean(values), like)
    few = 1 < len(values) < statistics.LEAST_SEEDS
    return f"{text} ({' '.join(f'{x:.3g}' for x in values)})" if few else text
