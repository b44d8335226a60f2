"""Each agent's payoff under a method, against its payoff without incentives."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components

from lio.analysis import statistics
from lio.analysis.experiments import Experiment
from lio.analysis.settling import curves_of

_DISTINCT = 5  # times the least change that counts: roles differ by more than this


class Change(NamedTuple):
    name: str  # of an agent, or of a role
    paid: np.ndarray  # its `[evaluation, seed]` payoffs under the method
    unpaid: np.ndarray
    least: float

    @property
    def gain(self) -> statistics.Estimate:
        return statistics.difference(self.paid[-1], self.unpaid[-1])

    @property
    def verdict(self) -> str:
        return statistics.verdict(self.paid[-1], self.unpaid[-1], self.least)

    @property
    def seeds_lost(self) -> int:
        return int(np.sum(self.paid[-1] < self.unpaid[-1].mean() - self.least))


def changes(
    run: Experiment, control: Experiment, names: Sequence[str], least: np.ndarray
) -> list[Change]:
    """Agents that swap roles from seed to seed are compared by their rank in each seed."""
    (paid, unpaid), found = (curves_of(x)[..., :-1] for x in (run, control)), {}
    for group in _interchangeable([run, control], least[:-1]):
        ours, theirs = (np.sort(x[..., group], axis=-1) for x in (paid, unpaid))
        for rank, agent in enumerate(group):
            name = _role(rank, [names[k] for k in group])
            found[agent] = Change(name, ours[..., rank], theirs[..., rank], least[group].max())
    return [found[agent] for agent in sorted(found)]


def _interchangeable(runs: Sequence[Experiment], least: np.ndarray) -> list[np.ndarray]:
    """Group agents whose returns overlap in every run, and in some run differ in both orders."""
    overlap, swap, slack = np.True_, np.False_, np.maximum.outer(least, least)
    for run in runs:
        last = run.by_agent("return")[-1]
        last = last[np.isfinite(last).all(axis=1)]
        overlap &= last.min(axis=0)[:, None] <= last.max(axis=0) + slack
        ahead = (last[:, :, None] - last[:, None] > _DISTINCT * slack).any(axis=0)
        swap |= ahead & ahead.T
    count, labels = connected_components(overlap & overlap.T & swap)
    return [np.flatnonzero(labels == label) for label in range(count)]


def _role(rank: int, names: Sequence[str]) -> str:
    if len(names) == 1:
        return names[0]
    among = f"{names[0]} and " + (names[1] if len(names) == 2 else f"its {len(names) - 1} peers")
    ends = {0: "the poorest", len(names) - 1: "the richest"}
    return f"{ends.get(rank, f'number {rank + 1} from the poorest')} of {among}"
