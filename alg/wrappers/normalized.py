"""`alg.normalize_observations`: any method, on (o − mean) / √(variance + floor)."""

from typing import Any, NamedTuple

import keras
import tensorflow as tf

from lio.alg.core.actor import Choice, Past
from lio.alg.core.hyper import Hyper
from lio.alg.core.tensors import along
from lio.alg.core.trajectory import Steps, Trajectory, Transfers
from lio.alg.method import Metrics, Play
from lio.alg.wrappers.base import MethodWrapper
from lio.env.game import View

VARIANCE_FLOOR = 0.01  # a feature that has never varied is magnified tenfold at most


class Statistics(NamedTuple):
    """Each agent's own, by feature: `[replica, agent, *observation]`."""

    mean: tf.Tensor
    variance: tf.Tensor
    count: tf.Tensor  # [replica, agent]

    def updated(self, observation: tf.Tensor, real: tf.Tensor) -> "Statistics":
        """Add `[replica, agent, episode, step, ...]` observations where `real` is 1."""
        added = tf.reduce_sum(real, axis=[2, 3])
        count = self.count + added
        weight = along(real / tf.maximum(count, 1)[..., None, None], observation)
        gap = observation - self.mean[:, :, None, None]
        shift = tf.reduce_sum(weight * gap, axis=[2, 3])
        kept = along(1 - added / tf.maximum(count, 1), shift)
        variance = kept * self.variance + tf.reduce_sum(weight * gap**2, axis=[2, 3]) - shift**2
        return Statistics(self.mean + shift, tf.maximum(variance, 0), count)

    def applied(self, observation: Any) -> Any:
        """Normalise `[replica, agent, ...]`; of a pair of tensors, the first."""
        if isinstance(observation, tuple):
            return self.applied(observation[0]), *observation[1:]
        rows = [1] * (observation.shape.rank - self.mean.shape.rank)
        shape = [*self.mean.shape[:2], *rows, *self.mean.shape[2:]]
        scale = tf.math.rsqrt(self.variance + VARIANCE_FLOOR)
        return (observation - tf.reshape(self.mean, shape)) * tf.reshape(scale, shape)


class WithStatistics(NamedTuple):
    inner: Any
    statistics: Statistics


class Normalized(MethodWrapper):
    """The statistics move after each update, so an iteration learns from what it played with."""

    def init(self, seed: tf.Tensor) -> WithStatistics:
        zeros = tf.zeros([seed.shape[0], self.spec.n_agents, *self.spec.observation_shape])
        start = Statistics(zeros, zeros + 1 - VARIANCE_FLOOR, tf.zeros(zeros.shape[:2]))
        return WithStatistics(self.inner.init(seed), start)

    def update(
        self, state: WithStatistics, first: Trajectory, play: Play, hyper: Hyper
    ) -> tuple[WithStatistics, Metrics]:
        def inner_play(weights: Any) -> Trajectory:
            return _normalized(state, play(state._replace(inner=weights)))

        inner, metrics = self.inner.update(
            state.inner, _normalized(state, first), inner_play, hyper
        )
        seen = tf.nest.flatten(first.observation)[0]
        return WithStatistics(inner, state.statistics.updated(seen, first.acted)), metrics

    def diagnose(self, state: Any, played: Trajectory, hyper: Hyper) -> Metrics:
        return super().diagnose(state, _normalized(state, played), hyper)

    def act(self, weights: Any, view: View, past: Past, noise: Any, epsilon: Any) -> Choice:
        return self.inner.act(weights.inner, _seen(weights, view), past, noise, epsilon)

    def transfers(self, weights: Any, steps: Steps, spent: Any = None) -> Transfers:
        if steps.results:
            steps = steps._replace(results=_normalized(weights, steps.results))
        return super().transfers(weights, _seen(weights, steps), spent)

    def value(self, state: Any, view: View, past: Past) -> tf.Tensor | None:
        return super().value(state, _seen(state, view), past)

    def models(self, state: Any, agent: int) -> dict[str, keras.Model]:
        mean, variance = (x[0, agent].numpy() for x in state.statistics[:2])

        def with_normalization(model: keras.Model) -> keras.Model:
            inputs = [keras.Input(x.shape[1:]) for x in model.inputs]
            axes = tuple(range(1, mean.ndim + 1))
            seen = keras.layers.Normalization(axes, mean, variance + VARIANCE_FLOOR)(inputs[0])
            if len(inputs) == 1:
                return keras.Model(inputs[0], model(seen))
            return keras.Model(inputs, model([seen, *inputs[1:]]))

        return {name: with_normalization(m) for name, m in super().models(state, agent).items()}


def _seen(holder: WithStatistics, raw: Any) -> Any:
    return raw._replace(observation=holder.statistics.applied(raw.observation))


def _normalized(holder: WithStatistics, played: Trajectory) -> Trajectory:
    return played._replace(observations=holder.statistics.applied(played.observations))
