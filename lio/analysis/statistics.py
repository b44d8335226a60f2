"""Statistics over seeds, with 95% intervals that hold their level from five seeds up.

A percentile bootstrap does not: with five seeds it covers a mean about 83% of the time.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

LEAST_SEEDS = 5  # fewer are shown one by one, in place of an interval
_TAIL = 0.025


class Estimate(NamedTuple):
    value: float = np.nan
    low: float = np.nan
    high: float = np.nan

    def columns(self, name: str) -> dict[str, float]:
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}


def student(value: Any, variance: Any, freedom: Any) -> Estimate:
    """Return Student's interval, given the variance of `value` and its degrees of freedom."""
    reach = np.sqrt(variance) * stats.t.isf(_TAIL, freedom)
    return Estimate(value, value - reach, value + reach)


def mean(values: np.ndarray) -> Estimate:
    return _weighted_means([values], [1])


def difference(ours: np.ndarray, theirs: np.ndarray) -> Estimate:
    return _weighted_means([ours, theirs], [1, -1])


def verdict(ours: np.ndarray, theirs: np.ndarray, least: float) -> str:
    """Return gains, loses, none or unclear. A difference below `least` counts as none.

    Seeds that are too few for an interval still tell, if all of ours lie on one side of all theirs.
    """
    value, low, high = difference(ours, theirs)
    if min(len(ours), len(theirs)) in range(1, LEAST_SEEDS):
        low, high = ours.min() - theirs.max(), ours.max() - theirs.min()
    if -least <= low and high <= least:
        return "none"
    if low > 0 or high < 0:
        return "none" if abs(value) <= least else "gains" if low > 0 else "loses"
    return "unclear"


def mean_over_games(games: Sequence[np.ndarray]) -> Estimate:
    """Every game counts the same, whatever its number of seeds."""
    return _weighted_means(games, [1 / len(games)] * len(games))


def _weighted_means(groups: Sequence[np.ndarray], weights: Sequence[float]) -> Estimate:
    """Return a sum of independent groups' means, with Welch's interval."""
    sizes = np.array([len(group) for group in groups])
    if not sizes.all():
        return Estimate()
    value = float(np.dot(weights, [group.mean() for group in groups]))
    if sizes.min() < LEAST_SEEDS:
        return Estimate(value)
    variances = np.square(weights) * [group.var(ddof=1) for group in groups] / sizes
    shares = variances / variances.sum() if variances.any() else sizes / sizes.sum()
    return student(value, variances.sum(), 1 / np.sum(shares**2 / (sizes - 1)))


def iqm(values: np.ndarray) -> Estimate:
    """Return the mean without the lowest and the highest quarter, with Yuen's interval."""
    if (n := len(values)) < LEAST_SEEDS:
        return Estimate(stats.trim_mean(values, 0.25)) if n else Estimate()
    middle = np.sort(values)[n // 4 : n - n // 4]
    kept, winsorised = len(middle), values.clip(middle[0], middle[-1])
    return student(middle.mean(), n * winsorised.var() / (kept * (kept - 1)), kept - 1)


def median(values: np.ndarray) -> Estimate:
    """The interval runs between two of the values, which may be infinite. It needs six."""
    if not len(values):
        return Estimate()
    rank = int(stats.binom.ppf(_TAIL, len(values), 0.5))
    bounds = np.sort(values)[[rank - 1, -rank]] if rank else ()
    return Estimate(float(np.median(values)), *bounds)


def beats(*games: tuple[np.ndarray, np.ndarray]) -> Estimate:
    """Return the probability that one of our seeds is above one of theirs, a tie counting as ½.

    Each game is a pair of ours and theirs. The interval is Newcombe's (Statistics in Medicine,
    2006, method 5), which has some width even when every seed of ours wins.
    """
    n, m = np.array([[len(ours), len(theirs)] for ours, theirs in games]).T
    wins = [stats.rankdata(np.concatenate(game))[: len(game[0])].sum() for game in games]
    value = float(np.mean((wins - n * (n + 1) / 2) / (n * m)))
    if min(*n, *m) < LEAST_SEEDS:
        return Estimate(value)
    p = np.linspace(0, 1, 10_001)[:, None]
    each = p * (1 - p) * (1 + ((n + m) / 2 - 1) * ((1 - p) / (2 - p) + p / (1 + p))) / (n * m)
    reach = stats.norm.isf(_TAIL) * np.sqrt(each.sum(axis=1)) / len(games)
    possible = p[np.abs(p[:, 0] - value) <= reach]
    return Estimate(value, possible.min(initial=value), possible.max(initial=value))


def area(x: np.ndarray, curves: np.ndarray) -> Any:
    """Return the area under `[evaluation, seed]` curves divided by their width: a mean height."""
    return np.trapezoid(curves, x, axis=0) / (x[-1] - x[0]) if len(x) > 1 else curves[0]


def first_above(x: np.ndarray, curves: np.ndarray, threshold: float) -> Any:
    """Return each seed's first x with a curve above `threshold`, or ∞; both are as in `area`."""
    return np.where(curves > threshold, x, np.inf).min(axis=0)


def band(values: np.ndarray) -> np.ndarray:
    """Return the interval of each point's mean, without NaNs: `[point, seed]` → `[2, point]`."""
    known = np.ma.masked_invalid(values)
    count = known.count(axis=1)
    _, low, high = student(known.mean(axis=1), known.var(axis=1, ddof=1) / count, count - 1)
    return np.ma.filled(np.ma.stack([low, high]), np.nan)
