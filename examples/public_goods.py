"""A game of your own: each agent may put a coin in a pot, which grows and is shared by all.

lio train --config examples/public_goods.yaml
"""

from typing import NamedTuple

import tensorflow as tf

import lio


class LastRound(NamedTuple):
    contributed: tf.Tensor  # [batch, agent], in the last round


class PublicGoods(lio.env.Game):
    class Settings(lio.env.GameSettings):
        n_agents: int = 3
        growth: float = 2.0

    def __init__(self, settings):
        self.settings, n = settings, settings.n_agents
        self.spec = lio.env.GameSpec(
            observation_shapes=[(n,)] * n,
            n_actions=[2] * n,
            max_steps=5,
            action_names=["keep", "contribute"],
            optimum=5 * n * (settings.growth - 1),
            success_above=0.95 * 5 * n * (settings.growth - 1),
        )

    def reset(self, noise):
        return LastRound(tf.zeros([noise.shape[0], self.spec.n_agents]))

    def observe(self, state):
        return lio.env.View(tf.stack([state.contributed] * self.spec.n_agents, axis=1))

    def step(self, state, action, incentives, noise):
        coins = tf.cast(action, tf.float32)
        share = self.settings.growth * tf.reduce_mean(coins, axis=1, keepdims=True)
        never = tf.zeros([action.shape[0]], tf.bool)
        return LastRound(coins), lio.env.Outcome(share - coins, never, counts={"coins": coins})
