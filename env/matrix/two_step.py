"""The two-step game of Rashid et al. (2018), whose best play a sum of utilities cannot see."""

from typing import NamedTuple

import numpy as np
import tensorflow as tf

from lio.env.game import Game, GameSpec, Outcome, View, near
from lio.env.settings import GameSettings

# The team's reward by [stage, agent 0's action, agent 1's]. Agent 0's first action picks the stage.
PAYOFFS = np.array([[[0, 0], [0, 0]], [[7, 7], [7, 7]], [[0, 1], [1, 8]]], np.float32)


class Stage(NamedTuple):
    stage: tf.Tensor  # [batch]


class TwoStep(Game):
    Settings = GameSettings

    def __init__(self, settings: GameSettings) -> None:
        self.spec = GameSpec(
            observation_shapes=[(3,)] * 2,
            n_actions=[2] * 2,
            max_steps=2,
            action_names=["A", "B"],
            optimum=8.0,
            success_above=near(8.0),
        )

    def reset(self, noise: tf.Tensor) -> Stage:
        return Stage(tf.zeros([noise.shape[0]], tf.int32))

    def observe(self, state: Stage) -> View:
        return View(tf.stack([self.whole_state(state)] * 2, axis=1))

    def whole_state(self, state: Stage) -> tf.Tensor:
        return tf.one_hot(state.stage, 3)

    def step(
        self, state: Stage, action: tf.Tensor, incentives: tf.Tensor, noise: tf.Tensor
    ) -> tuple[Stage, Outcome]:
        """Each agent gets half, so that the collective return is the table's."""
        half = tf.gather_nd(PAYOFFS, tf.concat([state.stage[:, None], action], axis=1)) / 2
        return Stage(1 + action[:, 0]), Outcome(tf.stack([half, half], axis=1), state.stage > 0)
