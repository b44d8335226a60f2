"""Statistics over seeds, with bootstrap intervals as in Agarwal et al. (NeurIPS 2021).

A statistic takes one or more `[..., seed]` arrays, and reduces their last axis.
"""

import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

RESAMPLES = 2000  # for the bands of curves
_ESTIMATE_RESAMPLES = 10_000
LEAST_SEEDS = 5  # with fewer, a bootstrap interval is far too narrow


class Estimate(NamedTuple):
    value: float = np.nan
    low: float = np.nan
    high: float = np.nan

    def columns(self, name: str) -> dict[str, float]:
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}


def estimate(statistic: Callable[..., Any], *strata: np.ndarray) -> Estimate:
    """Return `statistic(*strata)` and its seeded 95% stratified bootstrap interval.

    A stratum is the seeds of one method on one game, and each is resampled on its own.
    """
    fewest = min(map(len, strata))
    if fewest < LEAST_SEEDS:
        return Estimate(float(statistic(*strata))) if fewest else Estimate()
    with np.errstate(invalid="ignore"), warnings.catch_warnings(action="ignore"):
        draws = stats.bootstrap(
            strata,
            lambda *seeds, axis: statistic(*seeds),
            n_resamples=_ESTIMATE_RESAMPLES,
            batch=1 + 10**7 // sum(map(len, strata)),
            method="percentile",
            rng=0,
        ).bootstrap_distribution
    low, high = np.percentile(draws, [2.5, 97.5], method="nearest")  # a draw may be infinite
    return Estimate(float(statistic(*strata)), low, high)


def mean(values: np.ndarray) -> Any:
    return values.mean(axis=-1)


def median(values: np.ndarray) -> Any:
    return np.median(values, axis=-1)


def iqm(values: np.ndarray) -> Any:
    """The interquartile mean: the mean without the lowest and the highest quarter."""
    return stats.trim_mean(values, 0.25, axis=-1)


def difference(ours: np.ndarray, theirs: np.ndarray) -> Any:
    return mean(ours) - mean(theirs)


def beats(ours: np.ndarray, theirs: np.ndarray) -> Any:
    """The probability that one of our seeds is above one of theirs, with a tie counted as ½."""
    n, m = ours.shape[-1], theirs.shape[-1]
    ranks = stats.rankdata(np.concatenate([ours, theirs], axis=-1), axis=-1)
    return (ranks[..., :n].sum(axis=-1) - n * (n + 1) / 2) / (n * m)


def mean_over_games(*games: np.ndarray) -> Any:
    """Every game counts the same, whatever its number of seeds."""
    return sum(map(mean, games)) / len(games)


def beats_over_games(*pairs: np.ndarray) -> Any:
    """The mean of `beats`, from ours and theirs in the first game, then in the next, and so on."""
    return sum(map(beats, pairs[::2], pairs[1::2])) / (len(pairs) // 2)


def area(x: np.ndarray, curves: np.ndarray) -> Any:
    """Return the area under `[evaluation, seed]` curves divided by their width: a mean height."""
    return np.trapezoid(curves, x, axis=0) / (x[-1] - x[0]) if len(x) > 1 else curves[0]


def first_above(x: np.ndarray, curves: np.ndarray, threshold: float) -> Any:
    """Return each seed's first x with a curve above `threshold`, or ∞; both are as in `area`."""
    return np.where(curves > threshold, x, np.inf).min(axis=0)


def resamples(count: int, seed: int = 0) -> np.ndarray:
    """[resample, count]: how often each resample draws each of `count` things."""
    return np.random.default_rng(seed).multinomial(count, np.full(count, 1 / count), RESAMPLES)


def resampled_means(values: np.ndarray, seed: int = 0) -> np.ndarray:
    """Bootstrap means, leaving NaNs out: `[point, seed]` → `[resample, point]`.

    One matrix product resamples every point of a curve at once.
    """
    seeds, known = values.shape[1], np.isfinite(values)
    if not seeds:
        return np.full((RESAMPLES, len(values)), np.nan)
    draws = resamples(seeds, seed)
    sums, counts = draws @ np.where(known, values, 0).T, draws @ known.T.astype(float)
    means: np.ndarray = sums / np.where(counts > 0, counts, np.nan)
    return means


def interval(values: np.ndarray) -> np.ndarray:
    """The seeded 95% percentile-bootstrap interval of the mean: `[point, seed]` → `[2, point]`."""
    bounds, some = np.full((2, len(values)), np.nan), np.isfinite(values).any(axis=1)
    if some.any():
        bounds[:, some] = np.nanpercentile(resampled_means(values[some]), [2.5, 97.5], axis=0)
    return bounds
