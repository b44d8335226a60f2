"""Moves, beams and views on a map, as gathers from tables that are built once.

A cell is its index in reading order. Facings are 0 up, 1 right, 2 down, 3 left.
"""

from collections.abc import Sequence

import numpy as np
import tensorflow as tf

from lio.env import maps

AHEAD = np.array([[-1, 0], [0, 1], [1, 0], [0, -1]])  # [facing, (row, column)]
RIGHT = np.roll(AHEAD, -1, axis=0)
BEAM_LENGTH = 5


class Geometry:
    def __init__(self, rows: Sequence[str]) -> None:
        self.symbols = np.array([list(row) for row in rows])
        self.shape, self.size = self.symbols.shape, self.symbols.size
        self.places = np.argwhere(np.ones(self.shape))  # [cell, (row, column)]

    def where(self, symbols: str) -> np.ndarray:
        """[cell], bool."""
        return np.isin(self.symbols, list(symbols)).ravel()

    def open_cells(self, offsets: np.ndarray) -> np.ndarray:
        """[cell, ...]: the cells at `[..., (row, column)]` offsets; −1 for a wall or outside."""
        places = self.places.reshape(-1, *[1] * (offsets.ndim - 1), 2) + offsets
        inside = ((places >= 0) & (places < self.shape)).all(axis=-1)
        cells = np.where(inside, places[..., 0] * self.shape[1] + places[..., 1], 0)
        return np.where(inside & ~self.where(maps.WALL)[cells], cells, -1).astype(np.int32)

    def marked(self, cells: tf.Tensor) -> tf.Tensor:
        """[batch, cell], bool: which cells are among `[batch, any]` cells."""
        return tf.reduce_any(cells[:, :, None] == tf.range(self.size), axis=1)

    def step_table(self) -> np.ndarray:
        """[cell, direction]: where a step leads. Direction 4 is no step."""
        cells = self.open_cells(np.vstack([AHEAD, [0, 0]]))
        return np.where(cells >= 0, cells, np.arange(self.size, dtype=np.int32)[:, None])

    def ray_table(self, width: int) -> np.ndarray:
        """[cell, facing, ray, distance]: a beam's cells, and −1 from a wall or the edge on."""
        starts = np.stack([AHEAD, RIGHT, -RIGHT][:width], axis=1)
        offsets = starts[:, :, None] + AHEAD[:, None, None] * np.arange(BEAM_LENGTH)[:, None]
        cells = self.open_cells(offsets)
        return np.where(np.minimum.accumulate(cells, axis=-1) >= 0, cells, -1)

    def views(
        self, board: tf.Tensor, position: tf.Tensor, facing: tf.Tensor, radius: int
    ) -> tf.Tensor:
        """[batch, agent, row, column]: a `[batch, cell]` board around each agent, facing up.

        Outside the map is 0.
        """
        margin, span = [radius, radius], np.arange(-radius, radius + 1)
        padded = tf.pad(tf.reshape(board, [-1, *self.shape]), [[0, 0], margin, margin])
        stride = np.array([padded.shape[2], 1], np.int32)
        across, ahead = (np.outer(way @ stride, span) for way in (RIGHT, AHEAD))
        offsets = across[:, None] - ahead[:, :, None]  # [facing, row, column]
        centres = tf.gather(((self.places + radius) @ stride).astype(np.int32), position)
        cells = centres[:, :, None, None] + tf.gather(offsets.astype(np.int32), facing)
        return tf.gather(tf.reshape(padded, [board.shape[0], -1]), cells, batch_dims=1)


def ranks(noise: tf.Tensor) -> tf.Tensor:
    """A uniformly random permutation from `[batch, n]` noise: each entry's place in it."""
    earlier = np.tri(noise.shape[1], k=-1, dtype=bool)  # breaks ties
    mine, theirs = noise[:, :, None], noise[:, None]
    return tf.reduce_sum(tf.cast((theirs < mine) | ((theirs == mine) & earlier), tf.int32), axis=2)


def resolve_moves(position: tf.Tensor, target: tf.Tensor, rank: tf.Tensor) -> tf.Tensor:
    """Where agents end up; all are `[batch, agent]`. The lowest rank wins a contested cell."""
    moves = target != position
    rival = moves[:, None] & (target[:, :, None] == target[:, None])
    moves &= ~tf.reduce_any(rival & (rank[:, None] < rank[:, :, None]), axis=2)

    wants = target[:, :, None] == position[:, None]  # [batch, agent, the cell's holder]
    moves &= ~tf.reduce_any(wants & tf.transpose(wants, [0, 2, 1]), axis=2)  # no swaps
    # Whoever follows an agent that stays must stay too. Longer cycles are left, and turn.
    for _ in range(position.shape[1] - 1):
        moves &= ~tf.reduce_any(wants & ~moves[:, None], axis=2)
    return tf.where(moves, target, position)
