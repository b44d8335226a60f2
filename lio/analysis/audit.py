"""The rows of `lio audit`, summed up over the seeds."""

import pandas as pd

from lio.analysis import statistics
from lio.analysis.cells import Cells, aligned, estimate_cell, name_cell

_COLUMNS = ["payoff", "gain", "collective_return", "group_loss"]


def summary(table: pd.DataFrame) -> str:
    heading = f"means over {table['seed'].nunique()} seed(s), with 95% intervals"
    return "\n".join([heading, aligned(cells(table)), *failures(table)])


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
