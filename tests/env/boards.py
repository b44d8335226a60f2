"""Grid states to and from ASCII."""

import numpy as np
import tensorflow as tf

from lio.env.grid.orchard import Grid


def state_of(game, cells, position, facing, beam=None):
    """From `[batch, row, column]` ASCII codes and `[batch, agent, (row, column)]` positions."""
    flat = cells.reshape(len(cells), -1)
    return Grid(
        position=tf.constant(position[..., 0] * cells.shape[2] + position[..., 1], tf.int32),
        facing=tf.constant(facing, tf.int32),
        apples=tf.constant(flat == ord("A")),
        waste=tf.constant(flat == ord("H")),
        beam=tf.constant(np.zeros(flat.shape, bool) if beam is None else beam.reshape(flat.shape)),
    )


def cells_of(game, state):
    layers = [state.apples, state.waste, game.river, game.geometry.where("@")]
    codes = np.select([np.asarray(layer) for layer in layers], list(b"AHR@"), ord(" "))
    return codes.reshape(-1, *game.geometry.shape)
