"""Methods that learn from rewards in other units than the game's.

A method works out its pay in the units that it learns in. These wrappers report it in the game's.
"""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple

import tensorflow as tf

from lio.alg.core.actor import Choice, Past
from lio.alg.core.hyper import Hyper, with_numbers
from lio.alg.core.tensors import along, tree_map
from lio.alg.core.trajectory import Steps, Trajectory, Transfers
from lio.alg.learners.normalizers import LargestReward
from lio.alg.method import Method, Metrics, Play
from lio.alg.wrappers.base import MethodWrapper
from lio.env.game import View

# How DRIVE's experiments rescale rewards, given the part of the drift that is done.
DRIFTS = {
    "linear": lambda done: 1 + 4 * done,
    "decay": lambda done: tf.exp(-4 * done),
    "steps": lambda done: tf.floor(4 * done) + 10,
    "damped_cosine": lambda done: (1 - done) * tf.cos(8 * done) ** 2,
}
_AMOUNTS = ("transfers", "tokens", "designer_paid")  # the methods' own columns that count pay


class _InOtherUnits(MethodWrapper):
    @abstractmethod
    def inward(self, weights: Any, played: Trajectory) -> Trajectory:
        """Return the episodes in the inner method's units."""

    @abstractmethod
    def outward(self, weights: Any, amounts: tf.Tensor) -> tf.Tensor:
        """Return the inner method's `[replica, ...]` amounts in the units outside."""

    def transfers(self, weights: Any, steps: Steps, spent: Any = None) -> Transfers:
        if spent is not None:  # a game is shown the amounts that the method chose
            return super().transfers(weights, steps, spent)
        paid = super().transfers(
            weights, steps._replace(results=self.inward(weights, steps.results))
        )
        return tree_map(lambda x: self.outward(weights, x), paid)

    def diagnose(self, state: Any, played: Trajectory, hyper: Hyper) -> Metrics:
        weights = self.weights(state, hyper)
        figures = self.inner.diagnose(self.inside(state), self.inward(weights, played), hyper)
        return {k: self.outward(weights, x) if k in _AMOUNTS else x for k, x in figures.items()}


class WithFactor(NamedTuple):
    inner: Any
    factor: tf.Tensor  # [replica]


class Rescaled(_InOtherUnits):
    """`alg.reward_scale` and `env.reward_drift`. It adds nothing to the method's state."""

    def __init__(self, inner: Method, drift: str | None, iterations: int) -> None:
        """After so many `iterations`, the drift keeps its last value."""
        super().__init__(inner)
        self.drift, self.length = drift, iterations

    def inside(self, state: Any) -> Any:
        return state

    def around(self, state: Any, inner: Any) -> Any:
        return inner

    def init(self, seed: tf.Tensor) -> Any:
        return self.inner.init(seed)

    def weights(self, state: Any, hyper: Hyper) -> WithFactor:
        done = tf.cast(tf.minimum(hyper.iteration, self.length - 1), tf.float32) / self.length
        factor = hyper.reward_scale * (DRIFTS[self.drift](done) if self.drift else 1)
        return WithFactor(self.inner.weights(state, hyper), factor)

    def update(
        self, state: Any, first: Trajectory, play: Play, hyper: Hyper
    ) -> tuple[Any, Metrics]:
        weights = self.weights(state, hyper)

        def inner_play(own: Any) -> Trajectory:
            return self.inward(weights, play(weights._replace(inner=own)))

        hyper = with_numbers(hyper, reward_scale=weights.factor)
        return self.inner.update(state, self.inward(weights, first), inner_play, hyper)

    def inward(self, weights: WithFactor, played: Trajectory) -> Trajectory:
        return _with_amounts(played, lambda x: along(weights.factor, x) * x)

    def outward(self, weights: WithFactor, amounts: tf.Tensor) -> tf.Tensor:
        return _divided(amounts, weights.factor)


class WithScale(NamedTuple):
    inner: Any
    largest: tf.Tensor  # [replica]: the size of the rewards that are learned from; at first 0
    unit: tf.Tensor  # the same in the game's own rewards, before `alg.reward_scale` and any drift


class ScaledRewards(_InOtherUnits):
    """`alg.normalize_rewards`: rewards are divided by a running measure of their size.

    All agents share one scale, so that pay means the same to its giver and its recipient.
    """

    def __init__(self, inner: Method, measure: LargestReward) -> None:
        super().__init__(inner)
        self.measure, self.size = measure, inner.settings.normalized_size

    def init(self, seed: tf.Tensor) -> WithScale:
        return WithScale(self.inner.init(seed), tf.zeros(seed.shape), tf.zeros(seed.shape))

    def update(
        self, state: WithScale, first: Trajectory, play: Play, hyper: Hyper
    ) -> tuple[WithScale, Metrics]:
        size = self.measure.measured(state.largest, first, hyper)

        def scaled(played: Trajectory) -> Trajectory:
            nonlocal size
            size = self.measure.remeasured(size, played)
            return self.inward(state._replace(largest=size), played)

        def inner_play(own: Any) -> Trajectory:
            return scaled(play(WithScale(own, size, state.unit)))

        inner, metrics = self.inner.update(state.inner, scaled(first), inner_play, hyper)
        return WithScale(inner, size, _divided(size, hyper.reward_scale)), metrics

    def act(self, weights: WithScale, view: View, past: Past, noise: Any, epsilon: Any) -> Choice:
        return super().act(weights, view, _in_units(past, weights.unit), noise, epsilon)

    def value(self, state: WithScale, view: View, past: Past) -> tf.Tensor | None:
        value = super().value(state, view, past)
        return None if value is None else self.outward(state, value)

    def inward(self, weights: WithScale, played: Trajectory) -> Trajectory:
        played = _with_amounts(played, lambda x: _divided(x, weights.largest) * self.size)
        # A memory is fed the previous rewards, scaled as `act` scaled them.
        return played._replace(
            previous=played.previous and _in_units(played.previous, weights.unit),
            unit=self.outward(weights, tf.ones_like(played.reward)),
        )

    def outward(self, weights: WithScale, amounts: tf.Tensor) -> tf.Tensor:
        return along(weights.largest, amounts) * amounts / self.size


def _with_amounts(played: Trajectory, convert: Callable[[tf.Tensor], tf.Tensor]) -> Trajectory:
    reward, *pay = tree_map(convert, (played.reward, played.incentives, played.charges))
    return played._replace(reward=reward).with_pay(Transfers(*pay))


def _in_units(past: Past, unit: tf.Tensor) -> Past:
    return past._replace(reward=_divided(past.reward, unit))


def _divided(amounts: tf.Tensor, by: tf.Tensor) -> tf.Tensor:
    return tf.math.divide_no_nan(amounts, along(by, amounts))
