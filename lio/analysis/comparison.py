"""`lio compare`: statistics of runs, side by side."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lio.analysis import statistics
from lio.analysis.experiments import Experiment, Folders, as_list, pooled
from lio.analysis.games import REFERENCES, game_names
from lio.analysis.statistics import LEAST_SEEDS, Estimate
from lio.errors import InputError
from lio.terminal import printable


def compare(
    runs: Folders,
    metrics: Sequence[str] | None = None,
    threshold: float | None = None,
    references: Mapping[str, tuple[float, float]] | None = None,
) -> pd.DataFrame:
    """Return a row of statistics for each metric and run, as `lio compare --format csv` prints it.

    If some method was run on several games, each run is compared with the first of its game, and
    the methods get a score across the games. `threshold` is a level of the first metric, and
    `references` has, by game, the levels of it that score 0 and 1.
    """
    experiments, metrics = pooled(runs), as_list(metrics or "collective_return")
    if threshold is not None and not np.isfinite(threshold):
        raise InputError(f"the threshold must be a finite number, not {threshold}")
    games = game_names(experiments)
    for game, (low, high) in (references or {}).items():
        if game not in games:
            raise InputError(f"a reference names {game!r}; the games are {', '.join({*games})}")
        if not 0 < abs(high - low) < np.inf:
            raise InputError(f"the references of {game} must be two different numbers")
    methods = _methods(experiments, games)
    across_games = len(set(methods)) < len(methods)
    # Every game lists its methods in one order, so that all compare with the same first method.
    order = sorted(range(len(games)), key=lambda k: methods.index(methods[k]))
    groups = [[k for k in order if games[k] == game] for game in dict.fromkeys(games)]
    groups = groups if across_games else [order]
    tables = []
    for metric in dict.fromkeys(metrics):
        own = [k for k in order if experiments[k].columns(metric)] or order
        if lacking := [experiments[k].label for k in order if k not in own]:
            message = f"no row of {metric!r} for {', '.join(lacking)}: it is not among the columns"
            warnings.warn(printable(message), stacklevel=2)
        parts = []
        for group in filter(None, ([k for k in group if k in own] for group in groups)):
            part = comparison([experiments[k] for k in group], metric, threshold).set_axis(group)
            if methods[group[0]] != methods[0]:  # the first lacks this game, or this metric
                part[part.filter(regex="^(difference|beats)").columns] = np.nan
            parts.append(part)
        table = pd.concat(parts).sort_index()
        table[["game", "method"]] = [(games[k], methods[k]) for k in table.index]
        finals = [experiments[k].last(metric) for k in table.index]
        tables.append(with_scores(table, finals, references) if across_games else table)
        threshold = references = None
    for group in groups:
        warn_if_unlike([experiments[k] for k in group])
    return pd.concat(tables, ignore_index=True)


def comparison(
    experiments: Sequence[Experiment],
    metric: str = "collective_return",
    threshold: float | None = None,
) -> pd.DataFrame:
    """Return a row for each experiment, compared with the first.

    A seed that went non-finite has no value. It counts as a failure, and as the lowest in `beats`.
    """
    finals = [experiment.last(metric) for experiment in experiments]
    sound = [final[np.isfinite(final)] for final in finals]
    ranked = list(map(_ranked, finals))
    rows = []
    for index, (experiment, values) in enumerate(zip(experiments, sound, strict=True)):
        returns, bar = experiment.by_seed("collective_return"), experiment.game["success_above"]
        mean = statistics.mean(values)
        difference = statistics.difference(values, sound[0]) if index else Estimate()
        beats = statistics.beats((ranked[index], ranked[0])) if index else Estimate()
        level = bar if threshold is None and metric == "collective_return" else threshold
        rows.append(
            {
                "run": experiment.label + ("" if experiment.finished else " (unfinished)"),
                "seeds": len(finals[index]),
                "non_finite": len(experiment.diverged),
                "mean": mean.value,
                "low": mean.low,
                "high": mean.high,
                "iqm": (iqm := statistics.iqm(values)).value,
                "worst": values.min() if len(values) else np.nan,
                "success": np.nan if bar is None else (returns.iloc[-1] > bar).mean(),
                **difference.columns("difference"),
                **iqm.columns("iqm"),
                **beats.columns("beats"),
                **_speed(experiment, metric, level),
                "values": " ".join(f"{x:.4g}" for x in values) * (len(values) < LEAST_SEEDS),
                "metric": metric,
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
        **statistics.mean(areas[np.isfinite(areas)]).columns("area"),
        "threshold": np.nan if threshold is None else threshold,
        "reached": np.nan if threshold is None else (curves > threshold).any(axis=0).mean(),
        **statistics.median(steps).columns("steps"),
    }


def with_scores(
    table: pd.DataFrame,
    finals: Sequence[np.ndarray],
    references: Mapping[str, tuple[float, float]] | None = None,
) -> pd.DataFrame:
    """Add each method's `score` and `beats_overall`, given each row's last values.

    Each game is scaled by fixed references, so no method's score depends on the others. A seed
    that went non-finite scores 0. A method that lacks a game has no score.
    """
    scales = {
        game: (references or {}).get(game) or REFERENCES.get(metric, {}).get(game)
        for game, metric in zip(table["game"], table["metric"], strict=True)
    }
    if unscaled := [game for game, scale in scales.items() if scale is None]:
        message = f"there is no score of {table['metric'].iloc[0]!r} without the references of "
        message += f"{', '.join(unscaled)}; give each as --reference GAME LOW HIGH"
        warnings.warn(printable(message), stacklevel=3)
    seeds: dict[str, dict[str, np.ndarray]] = {method: {} for method in table["method"]}
    for game, method, values in zip(table["game"], table["method"], finals, strict=True):
        seeds[method][game] = values
    columns, first = {}, next(iter(seeds.values()))
    for method, own in seeds.items():
        score, beats = Estimate(), Estimate()
        if len(own) == len(scales) and not unscaled:
            score = statistics.mean_over_games([_scaled(own[game], scales[game]) for game in own])
        if own is not first and len(first) == len(own) == len(scales):
            beats = statistics.beats(*((_ranked(own[k]), _ranked(first[k])) for k in own))
        columns[method] = score.columns("score") | beats.columns("beats_overall")
    return table.join(pd.DataFrame(columns).T, on="method")


def _scaled(values: np.ndarray, references: Any) -> np.ndarray:
    low, high = references
    return np.asarray(np.nan_to_num((values - low) / (high - low)))


def _ranked(values: np.ndarray) -> np.ndarray:
    return np.asarray(np.nan_to_num(values, nan=-np.inf))


def _methods(experiments: list[Experiment], games: list[str]) -> list[str]:
    """Name the methods alike in every game: by folders such as GAME/METHOD, or by labels."""
    folders, labels = [], []
    for run in (experiment.runs[0] for experiment in experiments):
        folder = run.path.resolve().name
        labels.append(run.label or folder)
        folders.append(labels[-1] if folder == run.method else folder)
    choices = [labels]
    if len(set(folders)) == len(set(zip(folders, labels, strict=True))) < len(folders):
        choices = [labels if len(set(labels)) == len(set(folders)) else folders]
    for names in choices:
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
