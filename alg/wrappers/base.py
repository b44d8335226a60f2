"""A method that passes everything on to another."""

from typing import Any

import tensorflow as tf

from lio.alg.core.actor import Choice, Past
from lio.alg.core.hyper import Hyper
from lio.alg.core.noise import Stream
from lio.alg.core.trajectory import Trajectory
from lio.alg.method import Method, Metrics
from lio.env.game import View


class MethodWrapper(Method):
    """A subclass's state and weights each hold the wrapped method's, in a field `inner`."""

    def __init__(self, inner: Method) -> None:
        super().__init__(inner.settings, inner.spec)
        self.inner, self.passes = inner, inner.passes
        self.inherit_needs(inner)

    def weights(self, state: Any, hyper: Hyper) -> Any:
        return state._replace(inner=self.inner.weights(state.inner, hyper))

    def begin(self, weights: Any, stream: Stream, episodes: int) -> Any:
        return weights._replace(inner=self.inner.begin(weights.inner, stream, episodes))

    def act(self, weights: Any, view: View, past: Past, noise: Any, epsilon: Any) -> Choice:
        return self.inner.act(weights.inner, view, past, noise, epsilon)

    def diagnose(self, state: Any, played: Trajectory, hyper: Hyper) -> Metrics:
        return self.inner.diagnose(state.inner, played, hyper)

    def after_evaluation(self, state: Any, collective_return: tf.Tensor) -> Any:
        return state._replace(inner=self.inner.after_evaluation(state.inner, collective_return))

    def value(self, state: Any, view: View, past: Past) -> tf.Tensor | None:
        return self.inner.value(state.inner, view, past)

    def models(self, state: Any, agent: int) -> dict[str, Any]:
        return self.inner.models(state.inner, agent)
