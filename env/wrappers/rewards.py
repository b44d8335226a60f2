"""Wrappers that change what agents learn from."""

from typing import Any, NamedTuple

import tensorflow as tf

from lio.env.game import Game, Outcome, View
from lio.env.wrappers.base import Wrapper


class SummedReward(Wrapper):
    def step(
        self, state: Any, action: tf.Tensor, incentives: tf.Tensor, noise: tf.Tensor
    ) -> tuple[Any, Outcome]:
        state, outcome = super().step(state, action, incentives, noise)
        summed = tf.reduce_sum(outcome.reward, axis=1, keepdims=True)
        return state, outcome._replace(reward=tf.broadcast_to(summed, outcome.reward.shape))


class Traced(NamedTuple):
    game: Any
    traces: tf.Tensor  # [batch, agent]


class InequityPenalty(Wrapper):
    """rᵢ − envy·meanⱼ max(eⱼ − eᵢ, 0) − guilt·meanⱼ max(eᵢ − eⱼ, 0), with traces e ← decay·e + r.

    An observation becomes a pair: the game's own, and everyone's traces.
    """

    def __init__(self, game: Game, envy: float, guilt: float, decay: float) -> None:
        super().__init__(game)
        self.envy, self.guilt, self.decay = envy, guilt, decay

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
        traces = self.decay * state.traces + outcome.reward
        ahead = traces[:, :, None] - traces[:, None]
        penalty = self.envy * tf.nn.relu(-ahead) + self.guilt * tf.nn.relu(ahead)
        reward = outcome.reward - tf.reduce_sum(penalty, axis=2) / max(self.spec.n_agents - 1, 1)
        return Traced(game, traces), outcome._replace(reward=reward)
