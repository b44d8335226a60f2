"""A method that passes everything on to another."""

from typing import Any

import tensorflow as tf

from lio.alg.core.actor import Choice, Past
from lio.alg.core.hyper import Hyper
from lio.alg.core.noise import Stream
from lio.alg.core.trajectory import Steps, Trajectory, Transfers
from lio.alg.method import Method, Metrics
from lio.env.game import View


class MethodWrapper(Method):
    """A subclass's state and weights each hold the wrapped method's, in a field `inner`."""

    def __init__(self, inner: Method) -> None:
        super().__init__(inner.settings, inner.spec)
        self.inner, self.passes = inner, inner.passes
        self.inherit_needs(inner)

    @property
    def core(self) -> Any:
        return self.inner.core

    def inside(self, state: Any) -> Any:
        """Return the wrapped method's state."""
        return state.inner

    def around(self, state: Any, inner: Any) -> Any:
        """Return `state`, with `inner` as the wrapped method's."""
        return state._replace(inner=inner)

    def weights(self, state: Any, hyper: Hyper) -> Any:
        return state._replace(inner=self.inner.weights(state.inner, hyper))

    def begin(self, weights: Any, stream: Stream, episodes: int) -> Any:
        return weights._replace(inner=self.inner.begin(weights.inner, stream, episodes))

    def act(self, weights: Any, view: View, past: Past, noise: Any, epsilon: Any) -> Choice:
        return self.inner.act(weights.inner, view, past, noise, epsilon)

    def transfers(self, weights: Any, steps: Steps, spent: Any = None) -> Transfers:
        return self.inner.transfers(weights.inner, steps, spent)

    def diagnose(self, state: Any, played: Trajectory, hyper: Hyper) -> Metrics:
        return self.inner.diagnose(self.inside(state), played, hyper)

    def after_evaluation(self, state: Any, collective_return: tf.Tensor) -> Any:
        return self.around(
            state, self.inner.after_evaluation(self.inside(state), collective_return)
        )

    def taken_over(self, fresh: Any, saved: Any) -> Any:
        return self.around(fresh, self.inner.taken_over(self.inside(fresh), self.inside(saved)))

    def without_shares(self, weights: Any) -> Any:
        inner = self.inner.without_shares(weights.inner)
        return inner and weights._replace(inner=inner)

    def value(self, state: Any, view: View, past: Past) -> tf.Tensor | None:
        return self.inner.value(self.inside(state), view, past)

    def models(self, state: Any, agent: int) -> dict[str, Any]:
        return self.inner.models(self.inside(state), agent)
