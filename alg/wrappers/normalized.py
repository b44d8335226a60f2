"""`alg.normalize_observations`: any method, on observations that are encoded for it."""

from typing import Any, NamedTuple

import keras
import tensorflow as tf

from lio.alg.core.actor import Choice, Past
from lio.alg.core.hyper import Hyper
from lio.alg.core.trajectory import Steps, Trajectory, Transfers
from lio.alg.learners.normalizers import Encoding
from lio.alg.method import Method, Metrics, Play
from lio.alg.nets.tied import policy_numbers
from lio.alg.wrappers.base import MethodWrapper
from lio.env.game import GameSpec, View


class WithStatistics(NamedTuple):
    inner: Any
    statistics: Encoding


class Normalized(MethodWrapper):
    """The statistics move after each update, so an iteration learns from what it played with."""

    def __init__(self, inner: Method, encoding: type[Encoding], spec: GameSpec) -> None:
        """`spec` is the game's own, where the inner method's has the encoded observations."""
        super().__init__(inner)
        self.encoding, self.spec = encoding, spec

    def init(self, seed: tf.Tensor) -> WithStatistics:
        return WithStatistics(self.inner.init(seed), self.encoding.start(seed.shape[0], self.spec))

    def update(
        self, state: WithStatistics, first: Trajectory, play: Play, hyper: Hyper
    ) -> tuple[WithStatistics, Metrics]:
        updated = state.statistics.updated(tf.nest.flatten(first.observation)[0], first.acted)
        if policies := getattr(self.settings, "policies", None):
            updated = updated.pooled(policy_numbers(policies, self.spec))
        ready = state._replace(statistics=state.statistics.prepared(updated))

        def inner_play(weights: Any) -> Trajectory:
            return _normalized(ready, play(ready._replace(inner=weights)))

        inner, metrics = self.inner.update(
            state.inner, _normalized(ready, first), inner_play, hyper
        )
        return WithStatistics(inner, updated), metrics

    def diagnose(self, state: Any, played: Trajectory, hyper: Hyper) -> Metrics:
        return super().diagnose(state, _normalized(state, played), hyper)

    def taken_over(self, fresh: Any, saved: Any) -> Any:
        return super().taken_over(fresh, saved)._replace(statistics=saved.statistics)

    def compacted(self, weights: Any, view: View) -> Any:
        return weights.statistics.compacted(view, self.spec)

    def act(self, weights: Any, view: View, past: Past, noise: Any, epsilon: Any) -> Choice:
        return self.inner.act(weights.inner, _seen(weights, view), past, noise, epsilon)

    def transfers(self, weights: Any, steps: Steps, spent: Any = None) -> Transfers:
        if steps.results:
            steps = steps._replace(results=_normalized(weights, steps.results))
        return super().transfers(weights, _seen(weights, steps), spent)

    def value(self, state: Any, view: View, past: Past) -> tf.Tensor | None:
        return super().value(state, _seen(state, view), past)

    def models(self, state: Any, agent: int) -> dict[str, keras.Model]:
        def with_normalization(model: keras.Model) -> keras.Model:
            shapes = [self.spec.observation_shape, *(x.shape[1:] for x in model.inputs[1:])]
            inputs = [keras.Input(shape) for shape in shapes]
            seen = state.statistics.in_keras(inputs[0], agent)
            if len(inputs) == 1:
                return keras.Model(inputs[0], model(seen))
            return keras.Model(inputs, model([seen, *inputs[1:]]))

        return {name: with_normalization(m) for name, m in super().models(state, agent).items()}


def _seen(holder: WithStatistics, raw: Any) -> Any:
    return raw._replace(observation=holder.statistics.applied(raw.observation))


def _normalized(holder: WithStatistics, played: Trajectory) -> Trajectory:
    return played._replace(observations=holder.statistics.applied(played.observations))
