"""Splitting a batch of episodes into minibatches."""

import math
from collections.abc import Callable
from typing import Any

import tensorflow as tf

from lio.alg.core.loops import repeat
from lio.alg.core.tensors import T, along, tree_map
from lio.alg.core.trajectory import Trajectory
from lio.alg.core.turns import Lockstep

_EPISODE, _STEP = 2, 3  # axes


def over_minibatches(
    learn: Callable[[T, Trajectory, Any], T],
    start: T,
    played: Trajectory,
    targets: Any,
    epochs: int,
    count: int,
) -> T:
    """Apply `learn(carry, minibatch, its targets)` to each of `count` minibatches, in each epoch.

    `targets` is a nest of `[replica, agent, episode, step]` tensors. A minibatch takes every
    `count`th episode, or every `count`th step if the episodes do not divide evenly. A memory needs
    whole episodes, and agents that take turns are best served by them.
    """
    episodes, steps = played.acted.shape[_EPISODE:]
    divides = episodes % count == 0 if isinstance(played.turns, Lockstep) else episodes >= count
    axis = _EPISODE if divides or played.previous else _STEP
    count = min(count, episodes if axis == _EPISODE else steps)

    def body(carry: tuple[tf.Tensor, T]) -> tuple[tf.Tensor, T]:
        done, learned = carry
        part = (
            (played, targets) if count == 1 else _part(played, targets, axis, done % count, count)
        )
        return done + 1, learn(learned, *part)

    return repeat(body, (tf.constant(0), start), epochs * count)[1]


def _part(played: Trajectory, targets: Any, axis: int, index: tf.Tensor, count: int) -> Any:
    length = played.acted.shape[axis]
    wanted = index + count * tf.range(math.ceil(length / count))
    places = tf.minimum(wanted, length - 1)

    def taken(x: tf.Tensor) -> tf.Tensor:
        has_last_observation = x.shape[axis] > length
        return tf.gather(x, tf.pad(places, [[0, int(has_last_observation)]]), axis=axis)

    unread: dict[str, Any] = dict.fromkeys(("incentives", "last_legal", "report", "gift_draws"), ())
    part, targets = tree_map(taken, (played._replace(**unread, counts={}, conditions={}), targets))
    draws = tree_map(lambda x: tf.gather(x, places, axis=axis + 1), played.gift_draws)
    is_real = tf.reshape(wanted < length, [1] * axis + [-1])
    acted = tf.where(along(is_real, part.acted), part.acted, 0)
    return part._replace(acted=acted, gift_draws=draws), targets
