"""The columns of metrics.csv."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from typing import Any

import numpy as np

from lio.errors import InputError
from lio.runs.metrics_file import Columns

COUNTERS = ["seed", "iteration", "episodes", "env_steps"]
LEADING = ["collective_return", "incentives_given", "equality"]
HEADLINES = ["cooperation", "own_coin_share", "score", "sustainability", "peace"]
_PER_AGENT = ["return", "net_return", "given", "received", "charged"]


def headline(columns: Container[str]) -> list[str]:
    """Return the metrics by which the literature judges a run's game, if it has any."""
    return [name for name in HEADLINES if name in columns and "efficiency" in columns]


def equality(payoffs: np.ndarray) -> np.ndarray:
    """Return 1 − Σᵢⱼ|xᵢ − xⱼ| / (2N·Σᵢxᵢ) of `[row, agent]` payoffs: 1 less the Gini coefficient.

    It compares shares of a total, so it is NaN where a payoff is negative or all are 0.
    """
    n, summed = payoffs.shape[1], payoffs.sum(axis=1)
    gaps = 2 * np.sort(payoffs, axis=1) @ np.arange(1 - n, n, 2)
    is_defined = (payoffs >= 0).all(axis=1) & (summed > 0)
    return np.asarray(1 - gaps / (2 * n * np.where(is_defined, summed, np.nan)))


def figure_names(measures: Mapping[str, Any], metrics: Mapping[str, Any]) -> list[str]:
    """From the layouts of an evaluation's figures and a method's."""
    standard = [*LEADING, *_PER_AGENT]
    measures = {**measures, "equality": measures["collective_return"]}  # see `figure_columns`
    shapes = {name: measures[name].shape[1:] for name in [*standard, *sorted(measures)]}
    shapes |= {name: metrics[name].shape[1:] for name in sorted(metrics)}
    return [column for name, shape in shapes.items() for column in _names(name, shape)]


def column_names(measures: Mapping[str, Any], metrics: Mapping[str, Any]) -> list[str]:
    names = [*COUNTERS, "seconds", *figure_names(measures, metrics), "diverged_at"]
    for name, count in Counter(names).items():
        if not name.isidentifier() or count > 1:
            raise InputError(
                f"{name!r} cannot be a column of metrics.csv: a name must be unique, and made of "
                "letters, digits and underscores"
            )
    return names


def figure_columns(figures: dict[str, np.ndarray], diverged_at: np.ndarray) -> Columns:
    """A column per agent. Diverged seeds get NaN: a broken policy still plays, and scores."""
    columns: Columns = {}
    for name, value in (figures | {"equality": equality(figures["net_return"])}).items():
        blanked = np.where(diverged_at > 0, np.nan, value.reshape(len(value), -1).T)
        columns.update(zip(_names(name, value.shape[1:]), blanked, strict=True))
    return columns


def _names(name: str, shape: Sequence[int]) -> list[str]:
    """NAME for one number, NAME_K for one of each agent, and NAME_I_J for one of each pair."""
    return ["_".join([name, *map(str, index)]) for index in np.ndindex(*shape)]
