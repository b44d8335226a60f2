"""Checkpoints of earlier releases, laid out for today's methods and learners."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

Arrays = dict[str, np.ndarray]

_LEARNER_RESUMES = (
    "was trained by the shared learner of lio 0.3.0. It goes on under the present one, with its "
    "own settings, so its curves may change course; see CHANGELOG.md"
)
_WAGES_RESUME = (
    "was trained by the lio_wages of lio 0.3.0. Its agents keep their policies and go on under the "
    "present method, whose pay starts again from nothing; see CHANGELOG.md"
)
_COST_RESUMES = "had a cost of pay that rose. It goes on with alg.cost_weight; see CHANGELOG.md"
_OF_NEW_WAGES = re.compile(r"method/(inner/)*(shares/|accounts/|tables/|going_on$)")
# What is new starts at zero, and the next batch fills it in.
_NEW = re.compile(
    r"critic/value/(usual|unit|horizon|decisions)$"
    r"|optimizer/(deviation|(evidence|variances)/.*|figures/(rare|late)_weight)$"
)
_CRITIC_WEIGHT = re.compile(r"critic/(value/network|moments/(mean|square))/\d+$")
_HUGE = 2.0**50  # beside this, float32 rounds any observation away


def has_former_learner(arrays: Arrays) -> bool:
    ends = {name.rpartition("optimizer/")[2] for name in arrays}
    return "figures/policy_kl" in ends and "deviation" not in ends


def has_former_wages(arrays: Arrays) -> bool:
    return any(name.endswith("/standing/game_noise") for name in arrays)


def changes_on_resuming(arrays: Arrays) -> list[str]:
    """Return what a user should know, each as the rest of a sentence about the run."""
    applies = {
        _LEARNER_RESUMES: has_former_learner(arrays),
        _WAGES_RESUME: has_former_wages(arrays),
        _COST_RESUMES: np.any(arrays.get("numbers/cost_growth", 0)),
    }
    return [message for message, holds in applies.items() if holds]


def starts_afresh(arrays: Arrays, name: str) -> bool:
    """Return whether a tensor that this checkpoint lacks should have its first value."""
    return bool(_OF_NEW_WAGES.match(name)) and has_former_wages(arrays)


def upgraded(arrays: Arrays, wanted: Mapping[str, Any]) -> Arrays:
    """Return a checkpoint that has the `wanted` tensors' names, and their shapes for each seed."""
    arrays = {
        # lio 0.1.0 held the bits of a replay's floats as integers.
        name.replace("cost/own/gradient_square", "cost/own"): (
            x.view(np.float32) if name.endswith("replay/rows") else x
        )
        for name, x in arrays.items()
    }
    if not has_former_learner(arrays):
        return arrays
    arrays = arrays | _with_ones_for_blind_agents(arrays)
    for name, like in wanted.items():
        shape = len(arrays["seed"]), *like.shape[1:]
        old = arrays.get(re.sub("critic/value/scale$", "critic/value/spread", name))
        if _NEW.search(name) and (old is None or old.shape != shape):
            arrays[name] = np.zeros(shape, np.float32)
        elif old is not None and _CRITIC_WEIGHT.search(name) and old.shape[-1] == 1:
            # Its one output is the first of today's, which does not depend on the time.
            arrays[name] = np.pad(old, [(0, 0)] * (old.ndim - 1) + [(0, shape[-1] - 1)])
        elif old is not None:
            arrays[name] = old
    return arrays


def _with_ones_for_blind_agents(arrays: Arrays) -> Arrays:
    """An agent whose observation never varied was shown a 1. These statistics show it the same."""
    changed = {}
    for prefix in (x.removesuffix("distance") for x in arrays if x.endswith("statistics/distance")):
        names = [prefix + field for field in ("mean", "variance", "distance")]
        seen = arrays[prefix + "count"] > 0
        mean, variance, distance = (arrays[name].reshape(*seen.shape, -1).copy() for name in names)
        varies = (distance > 0) & (variance > 1e-5 * np.abs(mean) * distance)
        for name, x, value in zip(
            names, (mean, variance, distance), (-_HUGE, _HUGE**2, _HUGE), strict=True
        ):
            x[seen & ~varies.any(axis=-1), 0] = value
            changed[name] = x.reshape(arrays[name].shape)
    return changed
