"""Moves, beams and views on a map, as gathers from tables that are built once.

A cell is its index in reading order. Facings are 0 up, 1 right, 2 down, 3 left.
"""

import functools
from collections.abc import Sequence

import numpy as np
import tensorflow as tf

from lio.env.grid import maps
from lio.env.tracing import traced_once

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
        return _marked(cells, self.size)

    def step_table(self, moves: np.ndarray | None = None) -> np.ndarray:
        """[cell, move]: where each `(row, column)` move leads. A wall or the edge stops it.

        By default the moves are a step in each facing, and then no step.
        """
        cells = self.open_cells(np.vstack([AHEAD, [0, 0]]) if moves is None else moves)
        return np.where(cells >= 0, cells, np.arange(self.size, dtype=np.int32)[:, None])

    def count_at(self, things: tf.Tensor, offsets: np.ndarray) -> tf.Tensor:
        """[batch, cell]: how many `[batch, cell]` things lie at `[any, (row, column)]` offsets."""
        reach, (rows, columns) = int(np.abs(offsets).max()), self.shape
        board = tf.reshape(tf.cast(things, tf.int32), [-1, rows, columns])
        padded = tf.pad(board, [[0, 0], [reach, reach], [reach, reach]])
        shifted = [padded[:, r : r + rows, c : c + columns] for r, c in offsets + reach]
        return tf.reshape(tf.add_n(shifted), things.shape)

    def gaps(self, start: tf.Tensor, end: tf.Tensor) -> list[tf.Tensor]:
        """The rows and the columns from each of `[batch, agent]` cells to each of as many others.

        Both are `[batch, start, end]`.
        """
        width = self.shape[1]
        places = [(start // width, end // width), (start % width, end % width)]
        return [to[:, None] - origin[:, :, None] for origin, to in places]

    def within(self, start: tf.Tensor, end: tf.Tensor, radius: int) -> tf.Tensor:
        """[batch, start, end], bool: whether both of `gaps` are at most `radius` in size."""
        rows, columns = self.gaps(start, end)
        return tf.maximum(tf.abs(rows), tf.abs(columns)) <= radius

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
        batch, width = board.shape[0], self.shape[1] + 2 * radius
        wide = tf.pad(tf.reshape(board, [-1, *self.shape]), [[0, 0], [0, 0], [radius, radius]])
        # XLA would fuse a `tf.pad` with the gather, and so draw each cell anew for all who see it.
        margin = tf.zeros([batch, radius * width], board.dtype)
        padded = tf.concat([margin, tf.reshape(wide, [batch, -1]), margin], axis=1)

        stride, span = np.array([width, 1], np.int32), np.arange(-radius, radius + 1)
        across, ahead = (np.outer(way @ stride, span) for way in (RIGHT, AHEAD))
        offsets = across[:, None] - ahead[:, :, None]  # [facing, row, column]
        centres = tf.gather(((self.places + radius) @ stride).astype(np.int32), position)
        centres += np.arange(batch, dtype=np.int32)[:, None] * padded.shape[1]
        cells = centres[:, :, None, None] + tf.gather(offsets.astype(np.int32), facing)
        return tf.gather(tf.reshape(padded, [-1]), cells)


@traced_once
def _marked(cells: tf.Tensor, size: int) -> tf.Tensor:
    # Under a GPU's deterministic kernels, a scatter would write its entries one at a time.
    each = tf.unstack(cells[..., None], axis=1)  # XLA vectorises this, but not a reduction
    return functools.reduce(tf.logical_or, [cell == tf.range(size) for cell in each])


def below(count: int | tf.Tensor, noise: tf.Tensor) -> tf.Tensor:
    """Return a uniform whole number below `count`."""
    return tf.minimum(tf.cast(noise * tf.cast(count, noise.dtype), tf.int32), count - 1)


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
