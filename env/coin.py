"""Coin, as Phan et al. (2022) play it: taking a coin earns 1, and costs its owner 2 if stolen."""

from typing import NamedTuple

import numpy as np
import tensorflow as tf

from lio.env.game import Board, Game, GameSpec, Outcome, View
from lio.env.grid.world import AGENT_COLOURS
from lio.env.settings import CoinSettings

MOVES = {"down": (1, 0), "up": (-1, 0), "left": (0, -1), "right": (0, 1)}  # (row, column)
THEFT_LOSS = 2.0


class Floor(NamedTuple):
    """A cell is `column · size + row`, which is also its place in an observation's plane."""

    position: tf.Tensor  # [batch, agent]
    coin: tf.Tensor  # [batch]
    owner: tf.Tensor  # [batch]


class Coin(Game):
    Settings = CoinSettings

    def __init__(self, settings: CoinSettings) -> None:
        n, self.size = settings.n_agents, settings.size
        self.cells = self.size**2
        self.places = np.argwhere(np.ones((self.size, self.size)))[:, ::-1]  # [cell, (row, column)]
        reached = np.clip(self.places[:, None] + list(MOVES.values()), 0, self.size - 1)
        self.steps = (reached @ [1, self.size]).astype(np.int32).ravel()  # by cell, then action
        self.spec = GameSpec(
            observation_shapes=[(4 * self.cells,)] * n,
            n_actions=[len(MOVES)] * n,
            max_steps=settings.max_steps,
            reset_noise=self.cells + 1,
            step_noise=2,
            action_names=list(MOVES),
            ratios={"own_coin_share": ("own_coins", "coins")},
        )

    def reset(self, noise: tf.Tensor) -> Floor:
        n, shuffled = self.spec.n_agents, tf.argsort(noise[:, 1:], axis=1)
        return Floor(shuffled[:, :n], shuffled[:, n], _below(n, noise[:, 0]))

    def observe(self, state: Floor) -> View:
        """Four planes: itself, the count of the others, its own coin, and another's coin."""
        itself = tf.one_hot(state.position, self.cells)
        others = tf.reduce_sum(itself, axis=1, keepdims=True) - itself
        coin = tf.one_hot(state.coin, self.cells)[:, None]
        owns = tf.one_hot(state.owner, self.spec.n_agents)[:, :, None]
        return View(tf.concat([itself, others, coin * owns, coin * (1 - owns)], axis=-1))

    def step(
        self, state: Floor, action: tf.Tensor, incentives: tf.Tensor, noise: tf.Tensor
    ) -> tuple[Floor, Outcome]:
        position = tf.gather(self.steps, state.position * len(MOVES) + action)
        takes = tf.cast(position == state.coin[:, None], tf.float32)
        owns = tf.one_hot(state.owner, self.spec.n_agents)
        steals = takes * (1 - owns)
        reward = takes - THEFT_LOSS * owns * tf.reduce_sum(steals, axis=1, keepdims=True)

        taken = tf.reduce_any(takes > 0, axis=1)
        elsewhere = (state.coin + 1 + _below(self.cells - 1, noise[:, 0])) % self.cells
        coin = tf.where(taken, elsewhere, state.coin)
        owner = tf.where(taken, _below(self.spec.n_agents, noise[:, 1]), state.owner)
        return Floor(position, coin, owner), Outcome(
            reward,
            terminated=tf.zeros_like(taken),
            counts={"coins": takes, "own_coins": takes * owns},
            conditions={"stealing": steals > 0},
        )

    def board(self, state: Floor) -> Board:
        """Each cell is five pixels wide. The coin is a small square in its owner's colour."""
        checkered = 20 + 20 * (np.indices((self.size, self.size)).sum(axis=0) % 2)
        cells = np.kron(checkered[..., None], np.ones((5, 5, 3))).astype(np.uint8)
        centres = 5 * self.places[state.position[0]] + 2
        for agent, (row, column) in enumerate(centres):
            cells[row - 1 : row + 2, column - 1 : column + 2] = AGENT_COLOURS[agent]
        row, column = 5 * self.places[state.coin[0]]
        cells[row : row + 2, column : column + 2] = AGENT_COLOURS[state.owner[0]]
        return Board(cells, centres)


def _below(count: int, noise: tf.Tensor) -> tf.Tensor:
    """Return a uniform whole number below `count`."""
    return tf.minimum(tf.cast(noise * count, tf.int32), count - 1)
