"""Two prisoner's dilemmas side by side. Each pair sees and affects only itself."""

from dataclasses import replace

import tensorflow as tf

import lio
from lio.env.matrix.repeated import MatrixGame
from lio.env.matrix.settings import MatrixGameSettings


class SideBySide(lio.env.Game):
    def __init__(self):
        self.pair = MatrixGame(MatrixGameSettings())
        sizes = {"observation_shapes": [(5,)] * 4, "n_actions": [2] * 4}
        self.spec = replace(self.pair.spec, **sizes, payoffs=None, optimum=-20, success_above=-21)

    def reset(self, noise):
        return self.pair.reset(noise), self.pair.reset(noise)

    def observe(self, state):
        return lio.env.View(tf.concat([self.pair.observe(s).observation for s in state], axis=1))

    def step(self, state, action, incentives, noise):
        actions = tf.split(action, 2, axis=1)
        (left, first), (right, second) = (
            self.pair.step(*each, None, noise) for each in zip(state, actions, strict=True)
        )
        reward = tf.concat([first.reward, second.reward], axis=1)
        return (left, right), lio.env.Outcome(reward, first.terminated)
