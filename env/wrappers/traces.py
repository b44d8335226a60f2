"""Showing every agent how well everyone has done of late."""

from typing import Any, NamedTuple

import tensorflow as tf

from lio.env.game import Game, Outcome, View
from lio.env.wrappers.base import Wrapper


class Traced(NamedTuple):
    game: Any
    traces: tf.Tensor  # [batch, agent]


class RewardTraces(Wrapper):
    """An observation becomes a pair: the game's own, and everyone's traces e ← decay·e + r."""

    def __init__(self, game: Game, decay: float) -> None:
        super().__init__(game)
        self.decay = decay

    def reset(self, noise: tf.Tensor) -> Traced:
        return Traced(self.game.reset(noise), tf.zeros([noise.shape[0], self.spec.n_agents]))

    def observe(self, state: Traced) -> View:
        view = self.game.observe(state.game)
        traces = tf.tile(state.traces[:, None], [1, self.spec.n_agents, 1])
        return view._replace(observation=(view.observation, traces))

    def step(
        self, state: Traced, action: tf.Tensor, incentives: tf.Tensor, noise: tf.Tensor
    ) -> tuple[Traced, Outcome]:
        game, outcome = super().step(state.game, action, incentives, noise)
        return Traced(game, self.decay * state.traces + outcome.reward), outcome
