"""Intervals and summaries over seeds."""

import numpy as np

from lio.plot.experiments import Experiment
from lio.runs.columns import headline

RESAMPLES = 2000
_NAMED = 5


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


def summary(experiment: Experiment) -> str:
    """The last evaluation's collective return, in words. Every seed is counted."""
    returns = experiment.by_seed("collective_return")
    final, game = returns.iloc[-1], experiment.game
    sound = final.dropna()
    lines = [
        f"{experiment.label}: collective return of {len(final)} seed{'s' * (len(final) > 1)} "
        f"at iteration {returns.index[-1]:,}{'' if experiment.finished else ' (unfinished)'}"
    ]
    if len(sound):
        low, high = interval(sound.to_numpy()[None])[:, 0]
        spread = f" (95% interval {low:.2f} to {high:.2f})" if len(sound) > 1 else ""
        lines.append(
            f"  mean {sound.mean():.2f}{spread}, median {sound.median():.2f}, "
            f"worst {sound.min():.2f} (seed {sound.idxmin()}), best {sound.max():.2f}"
        )
    for name in headline(experiment.metrics.columns) if len(sound) else []:
        last = experiment.by_seed(name).iloc[-1]
        lines.append(
            f"  {name.replace('_', ' ')}: mean {last.mean():.3f}, median {last.median():.3f}"
        )
    if game["success_above"] is not None:
        optimum = "" if game["optimum"] is None else f"; the optimum is {game['optimum']:g}"
        lines.append(
            f"  {(final > game['success_above']).sum()} of {len(final)} succeed "
            f"(above {game['success_above']:g}{optimum})"
        )
    if died := experiment.died:
        named = [f"seed {seed} by iteration {at:,}" for seed, at in died.items()]
        more = ", ..." * (len(named) > _NAMED)
        lines.append(
            f"  the incentives of {len(named)} have died: {', '.join(named[:_NAMED])}{more}"
        )
        threshold = game["success_above"]
        if threshold is not None and (taught := (final[list(died)] > threshold).sum()):
            lines.append(f"    harmless in {taught} of them, which succeed without pay")
    earned = experiment.runs[0].config.get("alg", {}).get("funds") == "earned"
    if earned and not experiment.metrics["incentives_given"].any():
        lines.append(
            "  nobody ever paid: alg.funds=earned needs a positive reward before an episode's "
            "last step"
        )
    if forced := experiment.runs[0].record.get("forced"):
        lines.append(f"  resumed with --force after a change: {'; '.join(map(str, forced))}")
    if experiment.diverged:
        named = [f"seed {seed} at iteration {at:,}" for seed, at in experiment.diverged.items()]
        lines.append(f"  {len(named)} went non-finite and have no return: {', '.join(named)}")
    return "\n".join(lines)
