"""Giving as part of the action."""

from typing import Any

import numpy as np
import tensorflow as tf

from lio.env.game import Game, Outcome, View, legal_actions
from lio.env.wrappers.base import Wrapper, refuse_continuous, refuse_too_many, reported


def gift_bits(may_pay: np.ndarray) -> np.ndarray:
    """Return `[giver, recipient]`: bit k for the kth agent that a giver may pay, and else 0."""
    return np.asarray(may_pay * 2 ** may_pay.cumsum(axis=1) // 2, np.int32)


class GiftActions(Wrapper):
    """Action = move + moves · subset, where `gift_bits` says whom a subset holds."""

    def __init__(self, game: Game, may_pay: np.ndarray) -> None:
        """`may_pay` is `[giver, recipient]`, bool."""
        moves = game.spec.n_actions
        n_actions = [own * 2 ** int(row.sum()) for own, row in zip(moves, may_pay, strict=True)]
        reason = "a discrete gift is a move and a subset of the others"
        refuse_continuous(game.spec, reason)
        refuse_too_many(max(n_actions), reason)
        super().__init__(game, n_actions=n_actions)
        self.moves, self.bits = np.array(moves, np.int32), gift_bits(may_pay)

    def observe(self, state: Any) -> View:
        view = self.game.observe(state)
        if view.legal is None:
            return view._replace(scripts={})
        legal = tf.reshape(legal_actions(self.game.spec, view), [view.legal.shape[0], -1])
        move = np.arange(max(self.spec.n_actions)) % self.moves[:, None]
        row = np.arange(len(self.moves))[:, None] * self.moves.max()
        return view._replace(legal=tf.gather(legal, row + move, axis=1), scripts={})

    def step(
        self, state: Any, action: tf.Tensor, incentives: tf.Tensor, noise: tf.Tensor
    ) -> tuple[Any, Outcome]:
        move = action % self.moves
        state, outcome = self.game.step(state, move, incentives, noise)
        taken = None if outcome.action is None else action - move + outcome.action
        return state, outcome._replace(report=reported(move, outcome), action=taken)

    def seen_action(self, action: tf.Tensor) -> tf.Tensor:
        return self.game.seen_action(action % self.moves)
