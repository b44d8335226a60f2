"""How far a run's returns and payoffs have moved, and whether they still do."""

import numpy as np

from lio.analysis.experiments import Experiment

NOTICEABLE = 0.02  # of the range of a return or a payoff; a smaller change counts as none
_LEAST_EVALUATIONS = 8


def curves_of(run: Experiment) -> np.ndarray:
    """Return each payoff and then the collective return, as `[evaluation, seed, column]`.

    Seeds that went non-finite are left out.
    """
    group = run.by_seed("collective_return").to_numpy(float)
    return np.dstack([run.by_agent("net_return"), group])[:, np.isfinite(group[-1])]


def least_changes(*runs: Experiment) -> np.ndarray:
    """Return `[column]`: the least change that counts, from untrained play and the runs' ends.

    An agent that nothing moves would notice any noise, so its range is a part of the group's too.
    """
    ends = np.concatenate([curves_of(run)[[0, -1]] for run in runs], axis=1)
    ranges = np.ptp(ends, axis=(0, 1)) if ends.size else np.zeros(ends.shape[-1])
    floor = 0.25 * max(ranges[-1], ranges[:-1].max()) / (len(ranges) - 1)
    return np.asarray(NOTICEABLE * np.maximum(ranges, floor) + 1e-6 * np.abs(ends).max(initial=0))


def still_moving(run: Experiment) -> np.ndarray | None:
    """Return `[column]`: the change from the third quarter of the run to the last, or 0 if slight.

    With too few evaluations, there is no telling.
    """
    curves = curves_of(run)
    if len(curves) < _LEAST_EVALUATIONS or not curves.size:
        return None
    quarter, means = len(curves) // 4, curves.mean(axis=1)
    change = means[-quarter:].mean(axis=0) - means[-2 * quarter : -quarter].mean(axis=0)
    # The noise of an evaluation shows in how the curve jumps about its own trend.
    error = np.diff(means[-2 * quarter :], axis=0).std(axis=0) / np.sqrt(quarter)
    return np.where(np.abs(change) > least_changes(run) + 3 * error, change, 0)
