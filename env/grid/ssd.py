"""The five-agent Cleanup and Harvest of Vinitsky's sequential social dilemma (SSD) games.

They have a beam that fines. Their observations have oddities, which are kept.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from lio.env.game import Board, Means, Outcome, View, per_step
from lio.env.grid import maps
from lio.env.grid.cleanup import Cleanup
from lio.env.grid.harvest import Harvest
from lio.env.grid.orchard import OrchardGame
from lio.env.grid.settings import OrchardSettings, SSDCleanupSettings, SSDHarvestSettings
from lio.env.grid.world import AGENT_COLOURS, GridWorld, World, lookup

FINE, FIRING_COST, BEAM_WIDTH = 50.0, 1.0, 3


class SSDGrid(NamedTuple):
    """The fields of an orchard's `Grid`, and two more."""

    position: tf.Tensor
    facing: tf.Tensor
    apples: tf.Tensor
    waste: tf.Tensor
    beam: tf.Tensor
    fining: tf.Tensor  # [batch, agent], bool: who fired to fine at the last step
    started: tf.Tensor  # [batch], bool


class SSDGame(OrchardGame):
    """Put it after `Cleanup` or `Harvest` among a game's bases."""

    fixed_colours = {
        **GridWorld.fixed_colours,
        maps.RIVER + maps.WASTE + maps.STREAM: (113, 75, 24),
    }
    colours = {maps.WASTE: (99, 156, 194), maps.APPLE: (0, 255, 0)}
    agent_colours = [(0, 0, 255), (2, 81, 154), (204, 0, 204), (216, 30, 54), (254, 151, 0)]
    agent_colours += AGENT_COLOURS[5:]
    pixel_scale = 255

    def __init__(
        self, settings: OrchardSettings, spawn_noise: int, more_actions: Sequence[str] = ()
    ) -> None:
        super().__init__(settings, spawn_noise, ["fine", *more_actions])
        self.fine = self.spec.all_actions.index("fine")
        self.rays = self.geometry.ray_table(BEAM_WIDTH)

    def first_state(self, world: World) -> Any:
        nobody = tf.zeros_like(world.position, tf.bool)
        return SSDGrid(*super().first_state(world), fining=nobody, started=nobody[:, 0])

    def act(
        self, state: Any, action: tf.Tensor, move_rank: tf.Tensor, fire_rank: tf.Tensor
    ) -> tuple[Any, Outcome]:
        state, outcome = super().act(state, action, move_rank, fire_rank)
        state = state._replace(fining=action == self.fine, started=tf.ones_like(state.started))
        struck = self.fining_rays(state)[..., None] == state.position[:, None]
        hits = tf.reduce_sum(tf.cast(struck, tf.float32), axis=1)
        near = self.geometry.within(state.position, state.position, self.settings.view_radius)
        return state, outcome._replace(
            reward=outcome.reward - FIRING_COST * tf.cast(state.fining, tf.float32) - FINE * hits,
            counts={**outcome.counts, "shots": state.fining, "hits": hits},
            neighbours=near & ~np.eye(self.spec.n_agents, dtype=bool),
        )

    def fining_rays(self, state: SSDGrid) -> tf.Tensor:
        """Return the `[batch, any]` cells that fining rays cover, among entries of −1.

        Only walls and agents stop these rays, so the order of firing does not matter.
        """
        rays = lookup(self.rays, state.position, state.facing)  # [batch, agent, ray, distance]
        stops = tf.reduce_any(rays[..., None] == state.position[:, None, None, None], axis=-1)
        distance = tf.range(rays.shape[-1])
        end = tf.reduce_min(tf.where(stops, distance, distance[-1]), axis=-1, keepdims=True)
        covered = tf.where(state.fining[:, :, None, None] & (distance <= end), rays, -1)
        return tf.reshape(covered, [rays.shape[0], -1])

    def observe(self, state: Any) -> View:
        """No beam is drawn, and at first no agent. Facing left or right, what is ahead is below."""
        drawn_at = tf.where(state.started[:, None], state.position, -1)
        drawn = self._drawn(state._replace(position=drawn_at, beam=tf.zeros_like(state.beam)))
        sides_swapped = tf.gather([0, 3, 2, 1], state.facing)  # up, right, down, left
        return self._view(drawn, state.position, sides_swapped)

    def summarize(self, counts: Mapping[str, tf.Tensor]) -> dict[str, tf.Tensor]:
        return {}  # sustainability has the field's meaning here, and not the orchard's

    def summarize_means(self, means: Means) -> dict[str, tf.Tensor]:
        return {
            "efficiency": means["collective_return"],
            "sustainability": per_step(means, "apples"),
        }

    def board(self, state: Any) -> Board:
        beams = state.beam | self.geometry.marked(self.fining_rays(state))
        return super().board(state._replace(beam=beams))


class SSDCleanup(Cleanup, SSDGame):
    """Cleanup's rules, with fines. Its map and its chances are in the settings."""

    Settings = SSDCleanupSettings


class SSDHarvest(Harvest, SSDGame):
    """Harvest's rules, with fines. Only the eight adjacent apples help a new one to grow."""

    Settings = SSDHarvestSettings
    nearby = np.array([(r, c) for r in (-1, 0, 1) for c in (-1, 0, 1) if r or c])
