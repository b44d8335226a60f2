"""What Cleanup and Harvest share: apples that are eaten by walking onto them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import tensorflow as tf

from lio.env.game import Outcome
from lio.env.grid import maps
from lio.env.grid.settings import OrchardSettings
from lio.env.grid.world import GridWorld, World


class Grid(NamedTuple):
    position: tf.Tensor  # [batch, agent], cells
    facing: tf.Tensor  # [batch, agent]
    apples: tf.Tensor  # [batch, cell], bool, as are the rest
    waste: tf.Tensor
    beam: tf.Tensor  # of the last step


class OrchardGame(GridWorld):
    """A subclass supplies `spawn`, by which the apples grow."""

    fixed_colours = {**GridWorld.fixed_colours, maps.RIVER + maps.WASTE: (99, 156, 194)}
    colours = {maps.WASTE: (113, 75, 24), maps.APPLE: (0, 255, 0)}

    def __init__(
        self, settings: OrchardSettings, spawn_noise: int, more_actions: Sequence[str] = ()
    ) -> None:
        super().__init__(settings, spawn_noise, more_actions)
        self.orchard = self.geometry.where(maps.ORCHARD + maps.APPLE)
        self.river = self.geometry.where(maps.RIVER + maps.WASTE)

    def first_state(self, world: World) -> Grid:
        position, facing, things, beam = world
        return Grid(position, facing, things[maps.APPLE], things[maps.WASTE], beam)

    def things(self, state: Grid) -> dict[str, tf.Tensor]:
        return {maps.WASTE: state.waste, maps.APPLE: state.apples}

    def act(
        self, state: Grid, action: tf.Tensor, move_rank: tf.Tensor, fire_rank: tf.Tensor
    ) -> tuple[Grid, Outcome]:
        state, outcome = super().act(state, action, move_rank, fire_rank)
        eats = self.under_agents(state, state.apples)
        state = state._replace(apples=state.apples & ~self.geometry.marked(state.position))
        return state, outcome._replace(reward=tf.cast(eats, tf.float32), counts={"apples": eats})

    def vacant_orchard(self, state: Grid) -> tf.Tensor:
        """Return where an apple could grow, as `[batch, cell]`."""
        return ~state.apples & ~self.geometry.marked(state.position) & self.orchard

    def summarize(self, counts: Mapping[str, tf.Tensor]) -> dict[str, tf.Tensor]:
        """Sustainability is an agent's mean step of eating, averaged over the agents that ate."""
        apples = counts["apples"]
        eaten = tf.reduce_sum(apples, axis=-1)
        when = tf.reduce_sum(apples * tf.range(1.0, apples.shape[-1] + 1), axis=-1)
        summed = tf.reduce_sum(tf.math.divide_no_nan(when, eaten), axis=1)
        return {"sustainability": tf.math.divide_no_nan(summed, tf.reduce_sum(tf.sign(eaten), 1))}
