"""Wrappers for learners that see the whole state."""

import math
from typing import Any

import numpy as np
import tensorflow as tf

from lio.env.game import Game, Outcome, Turn, View
from lio.env.wrappers.base import Wrapper, refuse_continuous, refuse_too_many


class JointControl(Wrapper):
    """One agent sees the whole state, takes the joint action and gets the summed reward."""

    def __init__(self, game: Game) -> None:
        sizes, reason = game.spec.n_actions, "a centralised learner picks one of all joint actions"
        refuse_continuous(game.spec, reason)
        refuse_too_many(math.prod(sizes), reason)
        super().__init__(
            game,
            observation_shapes=[game.whole_shape()],
            agent_names=(),
            continuous=(),
            n_actions=[math.prod(sizes)],
            n_seen_actions=None,
            observes_incentives=False,
        )
        self.parts = np.argwhere(np.ones(sizes)).astype(np.int32)  # [joint action, agent]
        self.strides = np.array([math.prod(sizes[i + 1 :]) for i in range(len(sizes))], np.int32)

    def observe(self, state: Any) -> View:
        view = self.game.observe(state)
        legal, turn = view.legal, view.turn
        if turn:  # an agent that waits has one choice
            first = np.arange(max(self.game.spec.n_actions)) == 0
            legal = tf.where(turn.acts[..., None], True if legal is None else legal, first)
            acts = tf.reduce_any(turn.acts, axis=1, keepdims=True)
            turn = Turn(tf.ones_like(acts), acts)
        if legal is not None:
            each = [tf.gather(legal[:, i], own, axis=1) for i, own in enumerate(self.parts.T)]
            legal = tf.reduce_all(each, axis=0)[:, None]
        return View(self.game.whole_state(state)[:, None], legal, turn=turn)

    def step(
        self, state: Any, action: tf.Tensor, incentives: tf.Tensor, noise: tf.Tensor
    ) -> tuple[Any, Outcome]:
        n = self.game.spec.n_agents
        nothing = tf.zeros([action.shape[0], n, n])
        turn, parts = self.game.observe(state).turn, tf.gather(self.parts, action[:, 0])
        state, outcome = super().step(state, parts, nothing, noise)
        if outcome.finished is not None:  # the true end comes with that of the last agents
            done = tf.reduce_all(outcome.finished == turn.present, axis=1) & outcome.truncated
            outcome = outcome._replace(finished=done[:, None])
        if outcome.action is not None:
            outcome = outcome._replace(action=tf.reduce_sum(outcome.action * self.strides, 1, True))
        return state, outcome._replace(reward=tf.reduce_sum(outcome.reward, axis=1, keepdims=True))

    def seen_action(self, action: tf.Tensor) -> tf.Tensor:
        return action


class WithWholeState(Wrapper):
    """Agents act as before, and a learner finds the whole state in their trajectories."""

    def __init__(self, game: Game) -> None:
        super().__init__(game, whole_shape=game.whole_shape())
