"""Coin, as Phan et al. (2022) play it: taking a coin earns 1, and costs its owner 2 if stolen."""

from typing import NamedTuple

import numpy as np
import tensorflow as tf

from lio.env.game import Board, Game, GameSpec, Means, Outcome, View
from lio.env.grid import maps
from lio.env.grid.geometry import Geometry, below
from lio.env.grid.settings import CoinSettings
from lio.env.grid.world import AGENT_COLOURS, lookup

THEFT_LOSS = 2.0


class Floor(NamedTuple):
    position: tf.Tensor  # [batch, agent], cells
    coin: tf.Tensor  # [batch]
    owner: tf.Tensor  # [batch]


class Coin(Game):
    Settings = CoinSettings
    moves = {"down": (1, 0), "up": (-1, 0), "left": (0, -1), "right": (0, 1)}  # (row, column)

    def __init__(self, settings: CoinSettings) -> None:
        n, self.size, self.cells = settings.n_agents, settings.size, settings.size**2
        self.places, self.steps = self.layout(Geometry([maps.FLOOR * self.size] * self.size))
        self.spec = GameSpec(
            observation_shapes=[(4 * self.cells,)] * n,
            n_actions=[len(self.moves)] * n,
            max_steps=settings.max_steps,
            reset_noise=self.cells + 1,
            step_noise=2,
            action_names=list(self.moves),
        )

    def layout(self, geometry: Geometry) -> tuple[np.ndarray, np.ndarray]:
        """Return each cell's (row, column), and where each action leads from it.

        Cells are numbered down the columns, as they are in an observation's planes.
        """
        turned = np.array(list(self.moves.values()))[:, ::-1]
        return geometry.places[:, ::-1], geometry.step_table(turned)

    def reset(self, noise: tf.Tensor) -> Floor:
        n, shuffled = self.spec.n_agents, tf.argsort(noise[:, 1:], axis=1)
        return Floor(shuffled[:, :n], shuffled[:, n], below(n, noise[:, 0]))

    def observe(self, state: Floor) -> View:
        """Four planes: itself, the count of the others, its own coin, and another's coin."""
        n = self.spec.n_agents
        at = tf.one_hot(state.position, self.cells)
        coin, owns = tf.one_hot(state.coin, self.cells)[:, None], tf.one_hot(state.owner, n)
        others = tf.reduce_sum(at, axis=1, keepdims=True) - at
        planes = [at, others, owns[..., None] * coin, (1 - owns[..., None]) * coin]
        return View(tf.concat(planes, axis=-1))

    def step(
        self, state: Floor, action: tf.Tensor, incentives: tf.Tensor, noise: tf.Tensor
    ) -> tuple[Floor, Outcome]:
        state = state._replace(position=lookup(self.steps, state.position, action))
        takes = tf.cast(state.position == state.coin[:, None], tf.float32)
        owns = tf.one_hot(state.owner, self.spec.n_agents)
        steals = takes * (1 - owns)
        reward = takes - THEFT_LOSS * owns * _count(steals)[:, None]

        taken, (coin, owner) = _count(takes) > 0, self.next_coin(state, noise)
        coin, owner = tf.where(taken, coin, state.coin), tf.where(taken, owner, state.owner)
        return Floor(state.position, coin, owner), Outcome(
            reward,
            terminated=tf.zeros_like(taken),
            counts={"coins": takes, "own_coins": takes * owns},
            conditions={"stealing": steals > 0},
        )

    def next_coin(self, state: Floor, noise: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """Return any other cell, and any owner."""
        elsewhere = (state.coin + 1 + below(self.cells - 1, noise[:, 0])) % self.cells
        return elsewhere, below(self.spec.n_agents, noise[:, 1])

    def summarize_means(self, means: Means) -> dict[str, tf.Tensor]:
        takings = (tf.reduce_sum(means[count], axis=1) for count in ("own_coins", "coins"))
        own_share = tf.math.divide_no_nan(*takings)
        return {"efficiency": means["collective_return"], "own_coin_share": own_share}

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


def _count(flags: tf.Tensor) -> tf.Tensor:
    """Sum `[batch, agent]` over agents. Unlike a reduction, this fuses with what is around it."""
    return tf.add_n(tf.unstack(flags, axis=1))
