"""Gymnasium spaces to and from the arrays that networks read and write."""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium import spaces

from lio.env.adapters.checks import numbers
from lio.errors import InputError

MASK = "action_mask"
MAX_FEATURES = 2**20
MAX_ACTIONS = 2**14
_INSIDE = 1 - 1e-6  # keeps artanh finite at a Box's bounds

_DISCRETE = (spaces.Discrete, spaces.MultiDiscrete, spaces.MultiBinary)
_INTEGERS = int, np.integer


class Observations:
    """A Box of rank 3 stays an image; all else is flattened. Bytes are scaled to [0, 1]."""

    def __init__(self, space: Any, owner: str) -> None:
        self.key = None
        self.arranged: Callable[[Any], Any] | None = None  # lays a JAX nest out as `space` is
        self.has_mask = isinstance(space, spaces.Dict) and MASK in space.spaces
        if self.has_mask:
            space = spaces.Dict({key: each for key, each in space.items() if key != MASK})
            if len(space) == 1:
                ((self.key, space),) = space.items()
        self.space = space
        size = _size(space, owner)
        if not 0 < size <= MAX_FEATURES:
            raise InputError(f"{owner} has {size:,} numbers; it needs 1 to {MAX_FEATURES:,}")
        is_image = isinstance(space, spaces.Box) and len(space.shape) == 3
        self.shape: tuple[int, ...] = space.shape if is_image else (size,)
        is_plain = isinstance(space, spaces.Box) and not (self.has_mask or is_bytes(space))
        self.plain_shape = space.shape if is_plain else None
        is_index = type(space) is spaces.Discrete and not self.has_mask
        self.indices = range(space.start, space.start + space.n) if is_index else range(0)

    def write(self, observation: Any, features: np.ndarray) -> Any:
        """`encode` into `features`, and return the mask. The caller checks that they are finite.

        An index and a plain array skip the slow checks, which can outlast a game's step.
        """
        mask = None
        if isinstance(observation, _INTEGERS) and (index := int(observation)) in self.indices:
            features.fill(0)
            features[index - self.indices.start] = 1
        elif (
            type(observation) is np.ndarray
            and observation.shape == self.plain_shape == self.shape
            and observation.dtype.kind in "fiub"
        ):
            features[...] = observation
        else:
            features[...], mask = self.encode(observation)
        return mask

    def encode(self, observation: Any, name: str = "its observation") -> tuple[np.ndarray, Any]:
        """The features, and the action mask or None."""
        seen, mask = self.split(observation, name)
        return _flat(self.space, seen, name).reshape(self.shape), mask

    def split(self, observation: Any, name: str) -> tuple[Any, Any]:
        """What `space` describes, and the action mask or None."""
        observation = self.arranged(observation) if self.arranged else observation
        mask = _entry(observation, MASK, name) if self.has_mask else None
        return observation if self.key is None else _entry(observation, self.key, name), mask


def is_bytes(space: spaces.Box) -> bool:
    return bool(space.dtype == np.uint8 and space.high.max() == 255)


def _parts(space: Any) -> dict[Any, Any]:
    return dict(space.items() if isinstance(space, spaces.Dict) else enumerate(space))


def feature_names(space: Any, name: str = "observation") -> list[str]:
    """Name each number of an encoded observation."""
    if isinstance(space, spaces.Dict | spaces.Tuple):
        return [
            x for k, part in _parts(space).items() for x in feature_names(part, f"{name}[{k!r}]")
        ]
    if isinstance(space, spaces.Discrete):
        return [f"({name} = {int(space.start) + k})" for k in range(int(space.n))]
    size = int(spaces.flatdim(space))
    return [name] if size == 1 else [f"{name}[{k}]" for k in range(size)]


def _size(space: Any, owner: str) -> int:
    if isinstance(space, spaces.Dict | spaces.Tuple):
        return sum(_size(part, f"{owner}[{key!r}]") for key, part in _parts(space).items())
    if not isinstance(space, (spaces.Box, *_DISCRETE)):
        raise InputError(
            f"{owner} is a {type(space).__name__} space, which is not supported; use Gymnasium's "
            "Box, Discrete, MultiDiscrete or MultiBinary, or a Dict or Tuple of those"
        )
    return int(spaces.flatdim(space))


def _entry(value: Any, key: Any, name: str) -> Any:
    try:
        return value[key]
    except (KeyError, IndexError, TypeError):
        raise InputError(f"{name} has no entry {key!r}") from None


def _flat(space: Any, value: Any, name: str) -> np.ndarray:
    is_index = type(space) is spaces.Discrete and isinstance(value, _INTEGERS)
    if is_index and 0 <= (index := int(value) - int(space.start)) < space.n:
        one_hot = np.zeros(space.n, np.float32)  # the usual case, without the slow checks below
        one_hot[index] = 1
        return one_hot
    if isinstance(space, spaces.Box):
        array = numbers(value, name, space.shape).ravel()
        return array / 255 if is_bytes(space) else array
    if isinstance(space, _DISCRETE):
        whole = numbers(value, name, space.shape or ()).astype(space.dtype)
        if np.any(whole != value) or not space.contains(whole[()]):
            raise InputError(f"{name} is {value!r}, which is not in {space}")
        return np.asarray(spaces.flatten(space, whole[()]), np.float32)
    parts = _parts(space).items()
    return np.concatenate([_flat(s, _entry(value, k, name), f"{name}[{k!r}]") for k, s in parts])


class Actions:
    """A Discrete action is an index from 0. A Box action is z, where tanh z spans the bounds.

    A MultiDiscrete or MultiBinary action is an index among all combinations of its parts.
    """

    def __init__(self, space: Any, owner: str) -> None:
        self.space, self.continuous = space, isinstance(space, spaces.Box)
        if self.continuous:
            if not (space.is_bounded() and space.dtype.kind == "f"):
                raise InputError(f"{owner} is {space}; a Box of actions needs floats and bounds")
            low, high = (np.ravel(bound).astype(float) for bound in (space.low, space.high))
            self.middle, self.reach = (low + high) / 2, (high - low) / 2
        elif not isinstance(space, _DISCRETE):
            raise InputError(
                f"{owner} is a {type(space).__name__} space, which is not supported; "
                "use Gymnasium's Discrete, MultiDiscrete, MultiBinary or Box"
            )
        self.parts: list[int] = []  # how many choices each part has
        if isinstance(space, spaces.MultiDiscrete | spaces.MultiBinary):
            self.parts = np.broadcast_to(getattr(space, "nvec", 2), space.shape).ravel().tolist()
        self.size = math.prod(self.parts) if self.parts else int(spaces.flatdim(space))
        if not 0 < self.size <= MAX_ACTIONS:
            shown = f"{self.size:,}" if self.size < 10**12 else "over a trillion"
            raise InputError(f"{owner} has size {shown}; it needs 1 to {MAX_ACTIONS:,}")
        self.first = int(space.start) if isinstance(space, spaces.Discrete) else 0

    def decode(self, action: int | np.ndarray) -> Any:
        """From an index, or from a padded vector as `GameSpec.continuous` describes it."""
        if not self.continuous:
            index = int(np.argmax(action) if getattr(action, "ndim", 0) else action)
            if not self.parts:
                return index + self.first
            chosen = np.reshape(np.unravel_index(index, self.parts), self.space.shape)
            return (chosen + getattr(self.space, "start", 0)).astype(self.space.dtype)
        scaled = self.middle + self.reach * np.tanh(np.asarray(action)[: self.size])
        scaled = scaled.astype(self.space.dtype).reshape(self.space.shape)
        return np.minimum(np.maximum(scaled, self.space.low), self.space.high)

    def encode(self, action: Any, name: str, like: np.ndarray) -> np.ndarray:
        """The inverse of `decode`, in the shape of `like`."""
        if self.continuous:
            offset = numbers(action, name, self.space.shape).ravel() - self.middle
            share = np.divide(offset, self.reach, np.zeros(self.size), where=self.reach > 0)
            vector = np.arctanh(np.clip(share, -_INSIDE, _INSIDE))
        else:
            vector = _flat(self.space, action, name)
            if self.parts:
                chosen = np.ravel(action - np.asarray(getattr(self.space, "start", 0))).astype(int)
                vector = np.arange(self.size) == np.ravel_multi_index(tuple(chosen), self.parts)
        padded = np.pad(vector, (0, len(like) - self.size)) if like.ndim else vector.argmax()
        return np.asarray(padded, like.dtype)

    def legal(self, mask: Any, acts: bool) -> Any:
        """`[size]` or True. As in Gymnasium's `sample`, an empty mask leaves the first action.

        Games often show such a mask to an agent that is not to act, where it means nothing.
        """
        if mask is None or self.continuous:
            return True
        if self.parts:
            return self._joint(mask)
        legal = numbers(mask, f"its {MASK}", (self.size,)) > 0
        return _or_first(legal) if acts or legal.any() else True

    def _joint(self, mask: Any) -> np.ndarray:
        """A MultiDiscrete has a mask for each part, in nested tuples or joined end to end.

        A MultiBinary has Gymnasium's: a 0 or a 1 fixes its bit, and a 2 leaves it free.
        """
        if isinstance(self.space, spaces.MultiBinary):
            fixed = numbers(mask, f"its {MASK}", self.space.shape).ravel()
            each = list(np.column_stack([fixed != 1, fixed != 0]))
        else:
            joined = numbers(_joined(mask), f"its {MASK}", (sum(self.parts),))
            each = list(map(_or_first, np.split(joined > 0, np.cumsum(self.parts)[:-1])))
        return np.ravel(functools.reduce(np.logical_and.outer, each))


def _joined(mask: Any) -> np.ndarray:
    return np.hstack([*map(_joined, mask)]) if isinstance(mask, tuple | list) else np.ravel(mask)


def _or_first(legal: np.ndarray) -> np.ndarray:
    return legal if legal.any() else np.arange(len(legal)) == 0


def idle_action(space: Any) -> Any:
    """Return a discrete space's first action, or the middle of a Box."""
    actions = Actions(space, "an action")
    return actions.decode(np.zeros(actions.size) if actions.continuous else 0)
