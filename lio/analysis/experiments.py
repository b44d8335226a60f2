"""Pooling the runs that differ only in their seeds."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lio.compat.metrics import upgraded_metrics
from lio.compat.runs_of_2020 import LegacyRun, is_legacy
from lio.errors import InputError, RunError
from lio.files.tables import warn_of_gaps
from lio.runs.columns import equality
from lio.runs.run import BUDGETS, MACHINE_SETTINGS, Run

_SAME_EXPERIMENT = (
    MACHINE_SETTINGS
    | BUDGETS
    | {f"run.{key}" for key in ("seeds", "first_seed", "shard_size", "keep_every", "compile")}
)
_DEAD_SHARE = 0.99


@dataclass
class Experiment:
    """The seeds of one or more runs."""

    label: str
    runs: list[Run | LegacyRun]
    _checked: set[str] = field(default_factory=set, init=False)  # columns, for their gaps

    @property
    def game(self) -> dict[str, Any]:
        """`optimum` and `success_above`, each None if unknown."""
        return {"optimum": None, "success_above": None} | dict(self.runs[0].record.get("game", {}))

    @cached_property
    def metrics(self) -> pd.DataFrame:
        """The evaluations that every seed has."""
        table = pd.concat(
            [upgraded_metrics(run.metrics, run.config) for run in self.runs], ignore_index=True
        )
        if not (payoffs := table.filter(regex=r"^net_return_\d+$")).empty:
            table["equality"] = equality(payoffs.to_numpy(float))
        seeds = table.groupby("iteration")["seed"].transform("size")
        table = table[seeds == table["seed"].nunique()]
        if table.empty:
            raise RunError(f"{self.label} has no complete evaluation yet")
        return table

    def by_seed(self, column: str) -> pd.DataFrame:
        """`column`, with a row per evaluation and a column per seed.

        NAME stands for the mean of the agents' columns NAME_K, or of the pairs' NAME_I_J.
        """
        if not (columns := self.columns(column)):
            raise RunError(
                f"{self.label} has no column {column!r}; it has {', '.join(self.metrics.columns)}"
            )
        if column not in self._checked and column != "equality":  # which is often undefined
            self._checked.add(column)
            for run in self.runs:
                own = [name for name in columns if name in run.metrics]
                warn_of_gaps(run.metrics, own, run.table, "is left out")
        table = self.metrics.set_index(["iteration", "seed"], drop=False)[columns]
        return table.where(np.isfinite(table)).mean(axis=1, skipna=False).unstack()

    def columns(self, name: str) -> list[str]:
        """That column, or else each agent's, or each pair's."""
        pattern = rf"{re.escape(name)}(_\d+){{1,2}}"
        each = [column for column in self.metrics.columns if re.fullmatch(pattern, column)]
        return [name] if name in self.metrics else each

    def last(self, column: str) -> np.ndarray:
        """Return each seed's value at the last evaluation, or NaN if it has none."""
        return self.by_seed(column).iloc[-1].to_numpy(float)

    def by_agent(self, name: str) -> np.ndarray:
        """Return the columns NAME_K as `[evaluation, seed, agent]`."""
        return np.stack([self.by_seed(f"{name}_{k}") for k in range(self.n_agents)], axis=-1)

    def worst_off(self) -> np.ndarray:
        """Return each seed's lowest payoff at the last evaluation, without free incentives.

        Pay counts by the share of it that its givers were charged, since nobody earned the rest.
        """
        payoffs, received, charged = (
            self.by_agent(name)[-1] for name in ("net_return", "received", "charged")
        )
        paid = received.sum(axis=-1)
        borne = np.divide(charged.sum(axis=-1), paid, out=np.zeros_like(paid), where=paid != 0)
        return np.asarray((payoffs - (1 - borne.clip(0, 1))[:, None] * received).min(axis=-1))

    def is_by_pair(self, name: str) -> bool:
        return f"{name}_0_1" in self.columns(name)

    @property
    def died(self) -> dict[int, int]:
        """The seeds whose incentives are all stuck at zero, and since which iteration."""
        fines = self.runs[0].config.get("alg", {}).get("min_incentive")  # then low is not zero
        if fines or "saturated_low" not in self.metrics:
            return {}
        # Read backwards, a seed is dead until its last sign of life.
        dead = (self.by_seed("saturated_low") >= _DEAD_SHARE).iloc[::-1].cummin().iloc[::-1]
        return {
            int(str(seed)): int(str(since.idxmax())) for seed, since in dead.items() if since.any()
        }

    @property
    def diverged(self) -> dict[int, int]:
        """The seeds that went non-finite, and at which iteration."""
        at = self.by_seed("diverged_at").max()
        return {int(str(seed)): int(iteration) for seed, iteration in at[at > 0].items()}

    @property
    def finished(self) -> bool:
        last = max(run.metrics["iteration"].max() for run in self.runs)
        return self.metrics["iteration"].max() == last and self.runs[0].finished

    @property
    def steps(self) -> float:
        """A seed's game steps, on average. Where episodes end early, `run.steps` is more."""
        return float(self.by_seed("env_steps").iloc[-1].mean())

    @property
    def n_agents(self) -> int:
        return max(len(self.columns(name)) for name in ("return", "net_return"))


Folder = str | os.PathLike[str] | Experiment
Folders = Folder | Iterable[Folder]


def as_list(one_or_many: Any) -> list[Any]:
    is_one = isinstance(one_or_many, str | os.PathLike | Experiment)
    return [one_or_many] if is_one else list(one_or_many)


def method_names(experiments: Sequence[Experiment]) -> list[str]:
    """Return the methods' readable names if they tell the runs apart, and else the runs' labels."""
    names = [label for experiment in experiments if (label := experiment.runs[0].label)]
    return names if len(set(names)) == len(experiments) else [each.label for each in experiments]


def pooled(folders: Folders) -> list[Experiment]:
    if not (folders := as_list(folders)):
        raise InputError("name at least one run folder")
    if all(isinstance(folder, Experiment) for folder in folders):
        return folders
    groups: list[list[Run | LegacyRun]] = []
    for folder in {Path(folder).resolve(): folder for folder in folders}.values():
        run = LegacyRun(Path(folder)) if is_legacy(Path(folder)) else Run(folder)
        for group in groups:
            seeds = {seed for other in group for seed in other.metrics["seed"]}
            if _are_alike(group[0], run) and seeds.isdisjoint(run.metrics["seed"]):
                group.append(run)
                break
        else:
            groups.append([run])

    names = [group[0].path.resolve().name for group in groups]
    return [
        Experiment(
            (name if names.count(name) == 1 else str(group[0].path))
            + (f" and {len(group) - 1} more" if len(group) > 1 else ""),
            group,
        )
        for name, group in zip(names, groups, strict=True)
    ]


def _are_alike(first: Run | LegacyRun, second: Run | LegacyRun) -> bool:
    """Two runs may record more or fewer files, so only those that both have are compared."""
    ours, theirs = (
        run.record.get("source") or {"": run.record.get("source_hash")} for run in (first, second)
    )
    both = ours.keys() & theirs.keys()
    same_code = bool(both) and all(ours[name] == theirs[name] for name in both)
    return same_code and _identity(first) == _identity(second)


def _identity(run: Run | LegacyRun) -> tuple[Any, ...]:
    settings = {
        f"{section}.{key}": value
        for section, values in run.config.items()
        for key, value in values.items()
        if f"{section}.{key}" not in _SAME_EXPERIMENT
    }
    # A folder that lags behind would cut the others' curves short.
    reached = run.metrics["iteration"].max()
    return settings, reached, run.record.get("forced") or None
