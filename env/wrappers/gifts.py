"""Giving as part of the action."""

from typing import Any

import numpy as np
import tensorflow as tf

from lio.env.game import Game, Outcome, View, legal_actions
from lio.env.pay_graph import pay_graph
from lio.env.wrappers.base import Wrapper, refuse_continuous, refuse_too_many, reported


class GiftActions(Wrapper):
    """Action = move + moves · subset. Bit k pays `amount` to the k-th agent that it may pay."""

    def __init__(
        self, game: Game, givers: np.ndarray, amount: float, neighbours_only: bool = False
    ) -> None:
        """`givers` is as for `pay_graph`."""
        may_pay, moves = pay_graph(givers), game.spec.n_actions
        n_actions = [own * 2 ** int(row.sum()) for own, row in zip(moves, may_pay, strict=True)]
        reason = "a discrete gift is a move and a subset of the others"
        refuse_continuous(game.spec, reason)
        refuse_too_many(max(n_actions), reason)
        super().__init__(game, n_actions=n_actions, observes_incentives=False)
        self.moves, self.amount = np.array(moves, np.int32), amount
        self.neighbours_only = neighbours_only
        self.bits = (may_pay * 2 ** may_pay.cumsum(axis=1) // 2).astype(np.int32)  # like the graph

    def observe(self, state: Any) -> View:
        view = self.game.observe(state)
        if view.legal is None:
            return View(view.observation, turn=view.turn)
        legal = tf.reshape(legal_actions(self.game.spec, view), [view.legal.shape[0], -1])
        move = np.arange(max(self.spec.n_actions)) % self.moves[:, None]
        row = np.arange(len(self.moves))[:, None] * self.moves.max()
        return View(view.observation, tf.gather(legal, row + move, axis=1), turn=view.turn)

    def step(
        self, state: Any, action: tf.Tensor, incentives: tf.Tensor, noise: tf.Tensor
    ) -> tuple[Any, Outcome]:
        chosen = tf.bitwise.bitwise_and((action // self.moves)[:, :, None], self.bits) > 0
        if turn := self.game.observe(state).turn:
            chosen &= turn.acts[:, :, None] & turn.present[:, None]
        gifts = self.amount * tf.cast(chosen, tf.float32)
        move = action % self.moves
        state, outcome = self.game.step(state, move, gifts, noise)
        if self.neighbours_only and outcome.neighbours is not None:
            gifts *= tf.cast(outcome.neighbours, tf.float32)
        taken = None if outcome.action is None else action - move + outcome.action
        return state, outcome._replace(report=reported(move, outcome, gifts), action=taken)

    def seen_action(self, action: tf.Tensor) -> tf.Tensor:
        return self.game.seen_action(action % self.moves)
