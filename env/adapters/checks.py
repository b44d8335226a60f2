"""Checking numbers that come from a user or a user's game."""

import math
from collections.abc import Hashable
from typing import Any

import numpy as np

from lio.errors import InputError


def numbers(values: Any, name: str, *shapes: tuple[int, ...]) -> np.ndarray:
    """`values` as finite float32, in one of `shapes`."""
    try:
        array = np.asarray(values, np.float32)
    except (TypeError, ValueError):
        kind = type(values).__name__
        raise InputError(f"{name} must be numbers of shape {_any(shapes)}, not a {kind}") from None
    if array.shape not in shapes:
        raise InputError(f"{name} must have shape {_any(shapes)}, not {array.shape}")
    if not np.isfinite(array).all():
        raise InputError(f"{name} holds NaN or infinity")
    return array


def reward_amount(reward: Any, agent: Hashable) -> float:
    """Return a game's reward as a finite number. None means no reward."""
    if isinstance(reward, (float, int)) and math.fabs(reward) < 1e38:  # saves most of the time
        return reward
    return (
        0.0
        if reward is None
        else float(numbers(np.squeeze(reward), f"the reward of {agent!r}", ()))
    )


def _any(shapes: tuple[tuple[int, ...], ...]) -> str:
    return " or ".join(map(str, dict.fromkeys(shapes)))
