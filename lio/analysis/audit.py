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
    known = table.assign(bar=table["agent"].map(bars)).groupby("seed").filter(_is_whole)
    if not (seeds := known["seed"].nunique()):
        return ["There is no telling, because no seed stayed finite.", *failures(table)]
    tempted = known[known["gain"] > known["bar"]]
    by_kind = {kind: most_tempted(rows) for kind, rows in tempted.groupby("incentives")}
    told = [
        f"{_gain(rows, seeds)} {DEVIATIONS[str(kind)]}, and {_for_the_group(rows, least[-1])}."
        for kind, rows in sorted(by_kind.items(), key=lambda each: -each[1]["gain"].sum())
        if kind in DEVIATIONS
    ]
    broken = tempted[tempted["incentives"] != "off"]["seed"].nunique()
    if 2 * broken >= seeds:
        told[0] = f"No: {told[0]}"
    else:
        held = f" in {seeds - broken} of {seeds} seeds" * bool(broken)
        told.insert(0, f"Yes{held}: {_why_it_holds(known, len(names))}.")
    if "off" in by_kind:
        told.append(f"With all pay off, {_gain(by_kind['off'], seeds)} by acting otherwise.")
    return [*told, *failures(table)]


def _is_whole(trials: pd.DataFrame) -> bool:
    return bool(trials["gain"].notna().all())


def _gain(rows: pd.DataFrame, seeds: int) -> str:
    """`rows` has the most tempted agent of some of the seeds."""
    agents = rows["agent"].value_counts().index
    who = " or ".join(agents) if len(agents) <= 3 else f"{agents[0]} or another agent"
    return f"{who} would gain {number(rows['gain'].mean())} (in {len(rows)} of {seeds} seeds)"


def _for_the_group(rows: pd.DataFrame, least: float) -> str:
    loss = rows["group_loss"].mean()
    change = f"{'lose' if loss > 0 else 'gain'} {number(abs(loss))}"
    return f"the group would {change if abs(loss) > _TEMPTING * least else 'earn as much'}"


def _why_it_holds(trials: pd.DataFrame, n_agents: int) -> str:
    audited = trials["agent"].nunique()
    nobody = "no agent" if audited == n_agents else f"none of the {audited} audited agents"
    words = f"{nobody} would gain by acting otherwise"
    cuts = trials[trials["incentives"] == "stopped"].groupby("agent")[["gain", "bar"]].mean()
    words += " or by paying less" * (not cuts.empty)
    if len(losses := -cuts["gain"][cuts["gain"] < -cuts["bar"]]):
        words += f", and {losses.idxmax()} would lose {number(losses.max())} by stopping its pay"
    return words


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
