"""Checking numbers that come from a user or a user's game."""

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


def _any(shapes: tuple[tuple[int, ...], ...]) -> str:
    return " or ".join(map(str, dict.fromkeys(shapes)))
