"""Harvest: apples regrow only near other apples, so a patch that is picked bare stays bare.

This is the commons game of Perolat et al. (2017), without its tagging beam.
"""

import numpy as np
import tensorflow as tf

from lio.env import maps
from lio.env.grid.orchard import Grid, OrchardGame
from lio.env.settings import HarvestSettings

NEARBY = np.array([(r, c) for r in range(-2, 3) for c in range(-2, 3) if 0 < r * r + c * c <= 4])


class Harvest(OrchardGame):
    Settings = HarvestSettings

    def __init__(self, settings: HarvestSettings) -> None:
        super().__init__(settings, spawn_noise=settings.count(maps.ORCHARD + maps.APPLE))
        self.regrowth = np.array(settings.regrowth, np.float32)
        self.neighbours = self.geometry.open_cells(NEARBY)[self.orchard]  # [orchard cell, nearby]

    def spawn(self, state: Grid, noise: tf.Tensor) -> Grid:
        around = tf.gather(state.apples, self.neighbours.clip(0), axis=1) & (self.neighbours >= 0)
        nearby = tf.reduce_sum(tf.cast(around, tf.int32), axis=-1)
        sprouts = noise < tf.gather(self.regrowth, tf.minimum(nearby, len(self.regrowth) - 1))
        by_cell = tf.gather(sprouts, (np.cumsum(self.orchard) - 1).clip(0), axis=1)
        return state._replace(apples=state.apples | (by_cell & self.vacant_orchard(state)))
