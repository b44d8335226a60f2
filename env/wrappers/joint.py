"""All the agents as one."""

import math
from typing import Any

import numpy as np
import tensorflow as tf

from lio.env.game import Game, Outcome, View
from lio.env.wrappers.base import Wrapper, refuse_too_many


class JointControl(Wrapper):
    """One agent sees the whole state, takes the joint action and gets the summed reward."""

    def __init__(self, game: Game) -> None:
        sizes = game.spec.n_actions
        refuse_too_many(math.prod(sizes), "a centralised learner picks one of all joint actions")
        whole = game.whole_state(game.reset(tf.fill([1, game.spec.reset_noise], 0.5)))
        super().__init__(
            game,
            observation_shapes=[tuple(whole.shape[1:])],
            n_actions=[math.prod(sizes)],
            n_seen_actions=None,
            observes_incentives=False,
        )
        self.parts = np.argwhere(np.ones(sizes)).astype(np.int32)  # [joint action, agent]

    def observe(self, state: Any) -> View:
        legal = self.game.observe(state).legal
        if legal is not None:
            each = [tf.gather(legal[:, i], own, axis=1) for i, own in enumerate(self.parts.T)]
            legal = tf.reduce_all(each, axis=0)[:, None]
        return View(self.game.whole_state(state)[:, None], legal)

    def step(
        self, state: Any, action: tf.Tensor, incentives: tf.Tensor, noise: tf.Tensor
    ) -> tuple[Any, Outcome]:
        n = self.game.spec.n_agents
        nothing = tf.zeros([action.shape[0], n, n])
        state, outcome = super().step(state, tf.gather(self.parts, action[:, 0]), nothing, noise)
        return state, outcome._replace(reward=tf.reduce_sum(outcome.reward, axis=1, keepdims=True))

    def seen_action(self, action: tf.Tensor) -> tf.Tensor:
        return action
