"""`alg.normalize_rewards`: any method, on rewards divided by the largest of the recent ones."""

from typing import Any, NamedTuple

import tensorflow as tf

from lio.alg.core.actor import Choice, Past
from lio.alg.core.hyper import Hyper
from lio.alg.core.tensors import along
from lio.alg.core.trajectory import Steps, Trajectory
from lio.alg.method import Metrics, Play
from lio.alg.wrappers.base import MethodWrapper
from lio.env.game import View


class WithScale(NamedTuple):
    inner: Any
    largest: tf.Tensor  # [replica]: of the rewards as they are learned from; 0 until there is one
    unit: tf.Tensor  # the same in the game's own rewards, before `alg.reward_scale` and any drift


class ScaledRewards(MethodWrapper):
    """All agents share one scale, so that pay means the same to its giver and its recipient."""

    def init(self, seed: tf.Tensor) -> WithScale:
        return WithScale(self.inner.init(seed), tf.zeros(seed.shape), tf.zeros(seed.shape))

    def update(
        self, state: WithScale, first: Trajectory, play: Play, hyper: Hyper
    ) -> tuple[WithScale, Metrics]:
        largest = tf.where(_largest(first) > 0, hyper.reward_memory, 1) * state.largest

        def scaled(played: Trajectory) -> Trajectory:
            nonlocal largest
            largest = tf.maximum(largest, _largest(played))
            return _with_past(_divided(played, largest), state.unit)

        inner, metrics = self.inner.update(
            state.inner, scaled(first), lambda own: scaled(play(state._replace(inner=own))), hyper
        )
        return WithScale(
            inner, largest, tf.math.divide_no_nan(largest, hyper.reward_scale)
        ), metrics

    def act(self, weights: WithScale, view: View, past: Past, noise: Any, epsilon: Any) -> Choice:
        return super().act(weights, view, _divided(past, weights.unit), noise, epsilon)

    def give(self, weights: WithScale, steps: Steps, spent: tf.Tensor) -> tf.Tensor:
        """Pay that is worked out from rewards is reported in the game's units."""
        if not (self.needs_results and steps.results):
            return self.inner.give(weights.inner, steps, spent)
        steps = steps._replace(results=_divided(steps.results, weights.unit))
        paid = self.inner.give(weights.inner, steps, spent)
        return along(weights.unit, paid) * paid

    def diagnose(self, state: WithScale, played: Trajectory, hyper: Hyper) -> Metrics:
        played = _with_past(_divided(played, state.unit), state.unit)
        figures = super().diagnose(state, played, hyper)
        return {name: state.unit * x if name == "transfers" else x for name, x in figures.items()}

    def value(self, state: WithScale, view: View, past: Past) -> tf.Tensor | None:
        value = super().value(state, view, past)
        return None if value is None else along(state.largest, value) * value


def _largest(played: Trajectory) -> tf.Tensor:
    return tf.reduce_max(tf.abs(played.reward), axis=[1, 2, 3])


def _divided(holder: Any, by: tf.Tensor) -> Any:
    """`holder` is a `Trajectory` or a `Past`, and `by` is `[replica]`."""
    return holder._replace(reward=tf.math.divide_no_nan(holder.reward, along(by, holder.reward)))


def _with_past(played: Trajectory, unit: tf.Tensor) -> Trajectory:
    """Scale the previous rewards that a memory is fed, as `act` did."""
    return played._replace(previous=played.previous and _divided(played.previous, unit))
