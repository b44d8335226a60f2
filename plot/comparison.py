"""`lio compare`: statistics of runs, side by side."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from lio.errors import InputError
from lio.plot import statistics
from lio.plot.experiments import Experiment, Folders, listed, method_names, pooled
from lio.plot.games import game_names
from lio.plot.statistics import LEAST_SEEDS, Estimate, estimate
from lio.terminal import printable


def compare(
    runs: Folders, metrics: Sequence[str] | None = None, threshold: float | None = None
) -> pd.DataFrame:
    """Return a row of statistics for each metric and run, as `lio compare --format csv` prints it.

    If some method was run on several games, each run is compared with the first of its game, and
    the methods get a score across the games. `threshold` is a level of the first metric.
    """
    experiments, metrics = pooled(runs), listed(metrics or "collective_return")
    if threshold is not None and not np.isfinite(threshold):
        raise InputError(f"the threshold must be a finite number, not {threshold}")
    games = game_names(experiments)
    methods = _methods(experiments, games)
    across_games = len(set(methods)) < len(methods)
    groups = pd.Series(range(len(games))).groupby(games if across_games else [0] * len(games))
    tables = []
    for metric in dict.fromkeys(metrics):
        own = [index for index, each in enumerate(experiments) if each.columns(metric)]
        rows = pd.concat(
            comparison([experiments[k] for k in group], metric, threshold).set_axis(group)
            for _, members in groups
            if (group := [k for k in members if k in own or not own])
        )
        table = rows.assign(game=pd.Series(games), method=pd.Series(methods)).sort_index()
        tables.append(with_scores(table) if across_games else table)
        threshold = None
    for _, members in groups:
        warn_if_unlike([experiments[k] for k in members])
    return pd.concat(tables, ignore_index=True).drop(columns="finals")


def comparison(
    experiments: Sequence[Experiment],
    metric: str = "collective_return",
    threshold: float | None = None,
) -> pd.DataFrame:
    """Return a row for each experiment, compared with the first.

    A seed that went non-finite has no value. It counts as a failure, and as the lowest in `beats`.
    """
    finals = [each.by_seed(metric).iloc[-1].to_numpy(float) for each in experiments]
    sound = [final[np.isfinite(final)] for final in finals]
    ranked = [np.nan_to_num(final, nan=-np.inf) for final in finals]
    rows = []
    for index, (experiment, values) in enumerate(zip(experiments, sound, strict=True)):
        returns, bar = experiment.by_seed("collective_return"), experiment.game["success_above"]
        mean = estimate(statistics.mean, values)
        difference = estimate(statistics.difference, values, sound[0]) if index else Estimate()
        beats = estimate(statistics.beats, ranked[index], ranked[0]) if index else Estimate()
        level = bar if threshold is None and metric == "collective_return" else threshold
        rows.append(
            {
                "run": experiment.label + ("" if experiment.finished else " (unfinished)"),
                "seeds": len(finals[index]),
                "non_finite": len(experiment.diverged),
                "mean": mean.value,
                "low": mean.low,
                "high": mean.high,
                "iqm": (iqm := estimate(statistics.iqm, values)).value,
                "worst": values.min() if len(values) else np.nan,
                "success": np.nan if bar is None else (returns.iloc[-1] > bar).mean(),
                **_columns("difference", difference),
                **_columns("iqm", iqm),
                **_columns("beats", beats),
                **_speed(experiment, metric, level),
                "values": " ".join(f"{x:.4g}" for x in values) * (len(values) < LEAST_SEEDS),
                "metric": metric,
                "finals": finals[index],
            }
        )
    return pd.DataFrame(rows)


def _speed(experiment: Experiment, metric: str, threshold: float | None) -> dict[str, Any]:
    """Return the columns that say how fast the metric rose."""
    curves = experiment.by_seed(metric).to_numpy(float)
    areas = statistics.area(experiment.by_seed("episodes").to_numpy(float), curves)
    steps = np.zeros(0)
    if threshold is not None and experiment.columns("env_steps"):
        steps = statistics.first_above(
            experiment.by_seed("env_steps").to_numpy(), curves, threshold
        )
    return {
        **_columns("area", estimate(statistics.mean, areas[np.isfinite(areas)])),
        "threshold": np.nan if threshold is None else threshold,
        "reached": np.nan if threshold is None else (curves > threshold).any(axis=0).mean(),
        **_columns("steps", estimate(statistics.median, steps)),
    }


def with_scores(table: pd.DataFrame) -> pd.DataFrame:
    """Add each method's `score` and `beats_overall`, to rows with `game`, `method` and `finals`.

    In each game, the lowest seed of any method scores 0, as does one that went non-finite, and the
    highest scores 1. A method that lacks a game has no score.
    """
    scores: dict[str, dict[str, np.ndarray]] = {method: {} for method in table["method"]}
    for game, rows in table.groupby("game"):
        everyone = pd.Series(np.concatenate(list(rows["finals"])))
        low, span = everyone.min(), everyone.max() - everyone.min()
        for method, finals in zip(rows["method"], rows["finals"], strict=True):
            scores[method][str(game)] = np.nan_to_num((finals - low) / (span or 1))
    columns, first = {}, next(iter(scores.values()))
    for method, own in scores.items():
        score, beats = Estimate(), Estimate()
        if len(own) == table["game"].nunique():
            score = estimate(statistics.mean_over_games, *own.values())
            if own is not first and len(first) == len(own):
                pairs = [each[game] for game in own for each in (own, first)]
                beats = estimate(statistics.beats_over_games, *pairs)
        columns[method] = _columns("score", score) | _columns("beats_overall", beats)
    return table.join(pd.DataFrame(columns).T, on="method")


def _columns(name: str, found: Estimate) -> dict[str, float]:
    return {name: found.value, f"{name}_low": found.low, f"{name}_high": found.high}


def _methods(experiments: list[Experiment], games: list[str]) -> list[str]:
    """Name the methods alike in every game: by their own names, or else by their folders'."""
    own = [method_names([experiment])[0] for experiment in experiments]
    folders = [experiment.runs[0].path.resolve().name for experiment in experiments]
    for names in (own, folders):
        if len(set(zip(games, names, strict=True))) == len(experiments):
            return names
    return [experiment.label for experiment in experiments]


def warn_if_unlike(experiments: Sequence[Experiment]) -> None:
    """A difference from the first run says little across games, or across lengths of training."""
    first, *others = experiments
    for other in others:
        theirs, firsts = (int(each.by_seed("episodes").iloc[-1].max()) for each in (other, first))
        if other.game != first.game:
            reason = "is of another game than the first run"
        elif theirs != firsts:
            reason = f"trained on {theirs:,} episodes, and the first run on {firsts:,}"
        else:
            continue
        warnings.warn(printable(f"{other.label} {reason}"), stacklevel=2)
