"""Intervals and summaries over seeds."""

import numpy as np

from lio.plot.runs import Experiment

RESAMPLES = 2000


def interval(values: np.ndarray) -> np.ndarray:
    """The seeded 95% percentile-bootstrap interval of the mean: `[point, seed]` → `[2, point]`.

    One matrix product resamples every point of a curve at once. NaNs are left out.
    """
    seeds, known = values.shape[1], np.isfinite(values)
    draws = np.random.default_rng(0).multinomial(seeds, np.full(seeds, 1 / seeds), RESAMPLES)
    sums, counts = draws @ np.where(known, values, 0).T, draws @ known.T.astype(float)
    bounds = np.full((2, len(values)), np.nan)
    some = known.any(axis=1)
    means = sums[:, some] / np.where(counts[:, some] > 0, counts[:, some], np.nan)
    if some.any():
        bounds[:, some] = np.nanpercentile(means, [2.5, 97.5], axis=0)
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
    if game["success_above"] is not None:
        optimum = "" if game["optimum"] is None else f"; the optimum is {game['optimum']:g}"
        lines.append(
            f"  {(final > game['success_above']).sum()} of {len(final)} succeed "
            f"(above {game['success_above']:g}{optimum})"
        )
    if experiment.diverged:
        named = [f"seed {seed} at iteration {at:,}" for seed, at in experiment.diverged.items()]
        lines.append(f"  {len(named)} went non-finite and have no return: {', '.join(named)}")
    return "\n".join(lines)
