"""Cleanup: apples grow only while someone keeps the river clean, and cleaning earns nothing."""

from dataclasses import replace

import numpy as np
import tensorflow as tf

from lio.env.game import Outcome, View
from lio.env.grid import maps
from lio.env.grid.orchard import Grid, OrchardGame
from lio.env.grid.settings import CleanupSettings
from lio.env.grid.world import DOWN, LEFT, RIGHT, UP


class Cleanup(OrchardGame):
    Settings = CleanupSettings
    settings: CleanupSettings

    def __init__(self, settings: CleanupSettings) -> None:
        # A number for each cell where something can spawn, and one for whether waste does.
        growing = settings.count(maps.ORCHARD + maps.APPLE + maps.RIVER + maps.WASTE)
        super().__init__(settings, growing + 1, more_actions=["clean"])
        self.growing = self.orchard | self.river
        self.clean = self.spec.n_actions[0] - 1
        self.column = self.geometry.places[:, 1]
        self.bank = self.column[self.river].max() + 1  # the column just right of the river
        self.riverside = (self.column >= self.column[self.river].min() - 1) & (
            self.column <= self.bank
        )
        self.chances = _spawn_chances(settings, int(self.river.sum()))
        self.scripts = self._probes() if _has_probes(settings) else {}
        self.spec = replace(
            self.spec,
            n_seen_actions=2 if settings.seen_action == "fired" else None,
            probes=list(self.scripts),
        )

    def act(
        self, state: Grid, action: tf.Tensor, move_rank: tf.Tensor, fire_rank: tf.Tensor
    ) -> tuple[Grid, Outcome]:
        state, outcome = super().act(state, action, move_rank, fire_rank)
        fires = action == self.clean
        shots = self.fire(state, fires, fire_rank, state.waste, self.settings.beam_width)
        state, cleared = state._replace(waste=shots.targets, beam=shots.lit), shots.hits
        return state, outcome._replace(
            reward=outcome.reward - self.settings.firing_penalty * tf.cast(fires, tf.float32),
            counts={**outcome.counts, "waste_cleared": cleared},
            conditions={
                "riverside": tf.gather(self.riverside, state.position),
                "firing": fires,
                "clearing": cleared > 0,
            },
        )

    def spawn_probabilities(self, state: Grid) -> list[tf.Tensor]:
        """[batch] each: of an apple in each vacant cell, and of waste anywhere."""
        polluted = tf.reduce_sum(tf.cast(state.waste, tf.int32), axis=1)
        return [tf.gather(chances, polluted) for chances in self.chances]

    def spawn(self, state: Grid, noise: tf.Tensor) -> Grid:
        apple_chance, waste_chance = self.spawn_probabilities(state)
        by_cell = tf.gather(noise, np.maximum(np.cumsum(self.growing) - 1, 0), axis=1)
        grows = self.vacant_orchard(state) & (by_cell < apple_chance[:, None])
        chosen = tf.argmin(tf.where(~state.waste & self.river, by_cell, 2.0), 1, tf.int32)
        polluted = self.geometry.marked(tf.where(noise[:, -1] < waste_chance, chosen, -1)[:, None])
        return state._replace(apples=state.apples | grows, waste=state.waste | polluted)

    def observe(self, state: Grid) -> View:
        scripts = {name: tf.gather(table, state.position) for name, table in self.scripts.items()}
        return super().observe(state)._replace(scripts=scripts)

    def seen_action(self, action: tf.Tensor) -> tf.Tensor:
        return tf.cast(action == self.clean, tf.int32) if self.spec.n_seen_actions else action

    def _probes(self) -> dict[str, np.ndarray]:
        """[cell, action] each: walk to a column, then do one thing there."""
        does, column = np.eye(self.clean + 1, dtype=np.float32), self.column[:, None]
        middle = (self.geometry.shape[1] - 1) // 2
        towards_middle = np.where(column > middle, does[LEFT], does[RIGHT])
        return {
            "river": np.where(column > self.bank, does[LEFT], (does[UP] + does[DOWN]) / 2),
            "cleaner": np.where(column > self.bank, does[LEFT], does[self.clean]),
            "misser": np.where(column == middle, does[self.clean], towards_middle),
        }


def _has_probes(settings: CleanupSettings) -> bool:
    faces_up = not (settings.rotation or settings.random_facing)
    return faces_up and settings.map in (maps.CLEANUP_7X7, maps.CLEANUP_10X10)


def _spawn_chances(settings: CleanupSettings, river: int) -> list[np.ndarray]:
    """Apple and waste chances by the number of polluted cells. In float64, 3/5 ≥ 0.6 holds."""
    polluted = np.arange(river + 1)
    share = polluted / river
    restoration, depletion = settings.restoration_threshold, settings.depletion_threshold
    health = np.minimum(1, 1 - (share - restoration) / (depletion - restoration))
    apple = settings.apple_probability * health
    waste = 1 - (1 - settings.waste_probability) ** (river - polluted)
    return [np.where(share >= depletion, 0, chance).astype(np.float32) for chance in (apple, waste)]
