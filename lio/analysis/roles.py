"""Who cleans and who harvests."""

import numpy as np
import pandas as pd


def per_agent(table: pd.DataFrame, name: str) -> np.ndarray:
    """The columns NAME_0, NAME_1, ... as `[row, agent]`."""
    return table.filter(regex=rf"^{name}_\d+$").to_numpy(float)


def roles(table: pd.DataFrame) -> dict[str, list[str]]:
    """Each row's `cleaners` and `harvesters`, as agent numbers joined by spaces; {} off the grid.

    An agent has the role in which its share of the group's total is the larger, provided that it
    does that work at least once an episode.
    """
    apples, waste = per_agent(table, "apples"), per_agent(table, "waste_cleared")
    if not apples.size:
        return {}
    if not waste.size:
        return {"harvesters": _listed(apples >= 1)}
    cleans = (waste >= 1) & (_shares(waste) > _shares(apples))
    return {"cleaners": _listed(cleans), "harvesters": _listed((apples >= 1) & ~cleans)}


def _shares(amounts: np.ndarray) -> np.ndarray:
    shares: np.ndarray = amounts / np.maximum(amounts.sum(axis=1, keepdims=True), 1)
    return shares


def _listed(members: np.ndarray) -> list[str]:
    return [" ".join(map(str, np.flatnonzero(row))) or "none" for row in members]
