"""Harvest: apples regrow only near other apples, so a patch that is picked bare stays bare.

This is the commons game of Perolat et al. (2017), without its tagging beam.
"""

import numpy as np
import tensorflow as tf

from lio.env.grid import maps
from lio.env.grid.orchard import Grid, OrchardGame
from lio.env.grid.settings import HarvestSettings

NEARBY = np.array([(r, c) for r in range(-2, 3) for c in range(-2, 3) if 0 < r * r + c * c <= 4])


class Harvest(OrchardGame):
    Settings = HarvestSettings
    nearby = NEARBY  # the (row, column) offsets of the apples that count

    def __init__(self, settings: HarvestSettings) -> None:
        super().__init__(settings, spawn_noise=settings.count(maps.ORCHARD + maps.APPLE))
        self.regrowth = np.array(settings.regrowth, np.float32)

    def growth_chances(self, state: Grid) -> tf.Tensor:
        """Return each cell's chance of a new apple, as `[batch, cell]`."""
        nearby = self.geometry.count_at(state.apples, self.nearby)
        chances = tf.gather(self.regrowth, tf.minimum(nearby, len(self.regrowth) - 1))
        return tf.where(self.vacant_orchard(state), chances, 0.0)

    def spawn(self, state: Grid, noise: tf.Tensor) -> Grid:
        by_cell = tf.gather(noise, (np.cumsum(self.orchard) - 1).clip(0), axis=1)
        return state._replace(apples=state.apples | (by_cell < self.growth_chances(state)))
