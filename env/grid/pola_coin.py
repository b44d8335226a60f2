"""Coin as POLA plays it (Zhao et al., 2022): the edges wrap, and the owners alternate."""

import numpy as np
import tensorflow as tf

from lio.env.game import Means, View, per_step
from lio.env.grid.coin import Coin, Floor
from lio.env.grid.geometry import Geometry, below
from lio.env.grid.settings import PolaCoinSettings


class PolaCoin(Coin):
    Settings = PolaCoinSettings
    moves = {"right": (0, 1), "left": (0, -1), "down": (1, 0), "up": (-1, 0)}

    def layout(self, geometry: Geometry) -> tuple[np.ndarray, np.ndarray]:
        reached = (geometry.places[:, None] + list(self.moves.values())) % self.size
        return geometry.places, (reached @ [self.size, 1]).astype(np.int32)

    def reset(self, noise: tf.Tensor) -> Floor:
        position = below(self.cells, noise[:, :2])
        return Floor(position, self._vacant_cell(position, noise[:, 2]), below(2, noise[:, 3]))

    def observe(self, state: Floor) -> View:
        """Both agents see the same planes: agent 0, agent 1, agent 0's coin and agent 1's."""
        coins = tf.where(state.owner[:, None] == tf.range(2), state.coin[:, None], -1)
        planes = tf.one_hot(tf.concat([state.position, coins], axis=1), self.cells)
        return View(tf.repeat(tf.reshape(planes, [-1, 1, 4 * self.cells]), 2, axis=1))

    def next_coin(self, state: Floor, noise: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        return self._vacant_cell(state.position, noise[:, 0]), 1 - state.owner

    def summarize_means(self, means: Means) -> dict[str, tf.Tensor]:
        return super().summarize_means(means) | {"score": per_step(means, "return") / 2}

    def _vacant_cell(self, position: tf.Tensor, noise: tf.Tensor) -> tf.Tensor:
        """Draw among the cells without agents, by stepping over each agent's in turn."""
        first, last = tf.reduce_min(position, axis=1), tf.reduce_max(position, axis=1)
        apart = first != last
        cell = below(self.cells - 1 - tf.cast(apart, tf.int32), noise)
        cell += tf.cast(cell >= first, tf.int32)
        return cell + tf.cast(apart & (cell >= last), tf.int32)
