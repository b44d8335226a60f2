"""Lets a check see the gradients that an update takes, and repeat it with its constants fixed."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import tensorflow as tf

from lio.alg.core.tensors import T, tree_map


class Gradient(NamedTuple):
    """A claim that `gradient[:, i]` is the derivative of `loss[:, i]` by `weights[:, i]`."""

    loss: tf.Tensor  # [replica, agent]
    weights: Any
    gradient: Any


@dataclass
class Recording:
    gradients: list[Gradient] = field(default_factory=list)
    constants: list[Any] = field(default_factory=list)
    replayed: Iterator[Any] | None = None


_active: ContextVar[Recording | None] = ContextVar("recording", default=None)


@contextmanager
def recording(replaying: Recording | None = None) -> Iterator[Recording]:
    """Record an eager update. Its held constants take their values from `replaying`, if given."""
    record = Recording(replayed=iter(replaying.constants) if replaying else None)
    token = _active.set(record)
    try:
        yield record
    finally:
        _active.reset(token)


def held_constant(tensors: T) -> T:
    """`tf.stop_gradient`, for a nest that depends on the weights and is meant to be a constant.

    `lio.alg.check` holds it fixed in its finite differences too. It reports a plain
    `tf.stop_gradient` on such a path as a wrong gradient.
    """
    if record := _active.get():
        tensors = next(record.replayed) if record.replayed else tensors
        record.constants.append(tensors)
    return tree_map(tf.stop_gradient, tensors)


def report_gradient(loss: tf.Tensor, weights: Any, gradient: Any) -> None:
    """Offer each agent's gradient of its own `[replica, agent]` loss to `lio.alg.check`."""
    if record := _active.get():
        record.gradients.append(Gradient(loss, weights, gradient))
