"""What grid games share: agents that walk, eat apples and see pixels."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from lio.env import maps
from lio.env.game import Board, Game, GameSpec, Outcome, View
from lio.env.grid.geometry import AHEAD, Geometry, ranks, resolve_moves
from lio.env.settings import OrchardSettings

LEFT, RIGHT, UP, DOWN, STAY, CLOCKWISE, ANTICLOCKWISE = range(7)

# What is drawn in a cell. Later ones are drawn over earlier ones; agent k is AGENT + k.
FLOOR, WALL, RIVER, WASTE, APPLE, AGENT, BEAM = *range(6), 15
PALETTE = np.array(
    [
        *[(0, 0, 0), (180, 180, 180), (99, 156, 194), (113, 75, 24), (0, 255, 0)],
        *[(159, 67, 255), (2, 81, 154), (204, 0, 204), (230, 40, 40), (255, 150, 0)],
        *[(255, 240, 60), (255, 170, 200), (0, 130, 110), (255, 255, 255), (120, 0, 40)],
        (100, 255, 255),
    ],
    np.uint8,
)


class Grid(NamedTuple):
    position: tf.Tensor  # [batch, agent], cells
    facing: tf.Tensor  # [batch, agent]
    apples: tf.Tensor  # [batch, cell], bool, as are the rest
    waste: tf.Tensor
    beam: tf.Tensor  # of the last step


class OrchardGame(Game):
    """A step is `act`, then `spawn`. A new game supplies `spawn`, and may add to `act`."""

    def __init__(
        self, settings: OrchardSettings, spawn_noise: int, more_actions: Sequence[str] = ()
    ) -> None:
        self.settings, self.geometry = settings, Geometry(settings.map)
        where, n = self.geometry.where, settings.n_agents
        self.orchard = where(maps.ORCHARD + maps.APPLE)
        self.river = where(maps.RIVER + maps.WASTE)
        self.spawn_points = np.flatnonzero(where(maps.SPAWN))[::-1].astype(np.int32)
        self.scenery = (WALL * where(maps.WALL) + RIVER * self.river).astype(np.int32)
        self.steps = self.geometry.step_table()

        actions = ["left", "right", "up", "down", "stay"]
        actions += ["clockwise", "anticlockwise"] * settings.rotation + list(more_actions)
        # By [facing, action]: the direction of the step (4: none), and the facing afterwards.
        facings = np.arange(4, dtype=np.int32)[:, None]
        self.direction = np.full((4, len(actions)), 4, np.int32)
        self.direction[:, [UP, RIGHT, DOWN, LEFT]] = (facings + np.arange(4)) % 4
        self.turned = np.tile(facings, len(actions))
        if settings.rotation:
            self.turned[:, [CLOCKWISE, ANTICLOCKWISE]] = (facings + np.array([1, -1])) % 4

        side = 2 * settings.view_radius + 1
        self.spec = GameSpec(
            observation_shapes=[(side, side, 3)] * n,
            n_actions=[len(actions)] * n,
            max_steps=settings.max_steps,
            reset_noise=spawn_noise + n + len(self.spawn_points),
            step_noise=spawn_noise + 2 * n,
            action_names=actions,
            success_above=settings.success_above,
        )
        self.spawn_noise = spawn_noise

    @abstractmethod
    def spawn(self, state: Grid, noise: tf.Tensor) -> Grid:
        """Let things grow. `noise` is [batch, spawn_noise]."""

    def act(
        self, state: Grid, action: tf.Tensor, move_rank: tf.Tensor, fire_rank: tf.Tensor
    ) -> tuple[Grid, Outcome]:
        """Move, then eat. The ranks are random orders of the agents; all are `[batch, agent]`."""
        direction = lookup(self.direction, state.facing, action)
        target = lookup(self.steps, state.position, direction)
        position = resolve_moves(state.position, target, move_rank)
        eats = tf.gather(state.apples, position, batch_dims=1)
        state = state._replace(
            position=position,
            facing=lookup(self.turned, state.facing, action),
            apples=state.apples & ~self.geometry.marked(position),
        )
        never = tf.zeros_like(action[:, 0], tf.bool)
        return state, Outcome(tf.cast(eats, tf.float32), never, {"apples": eats})

    def reset(self, noise: tf.Tensor) -> Grid:
        batch, n = noise.shape[0], self.spec.n_agents
        for_spawn, for_facing, for_points = tf.split(noise, [self.spawn_noise, n, -1], axis=1)
        points = tf.tile(tf.range(n)[None], [batch, 1])
        if self.settings.shuffle_spawn:
            points = tf.argsort(for_points, axis=1)[:, :n]

        def laid_out(symbol: str) -> tf.Tensor:
            return tf.tile(self.geometry.where(symbol)[None], [batch, 1])

        state = Grid(
            position=tf.gather(self.spawn_points, points),
            facing=tf.cast(for_facing * (4 if self.settings.random_facing else 0), tf.int32),
            apples=laid_out(maps.APPLE),
            waste=laid_out(maps.WASTE),
            beam=tf.zeros([batch, self.geometry.size], tf.bool),
        )
        return self.spawn(state, for_spawn)

    def step(
        self, state: Grid, action: tf.Tensor, incentives: tf.Tensor, noise: tf.Tensor
    ) -> tuple[Grid, Outcome]:
        n = self.spec.n_agents
        for_spawn, for_moves, for_beams = tf.split(noise, [self.spawn_noise, n, n], axis=1)
        state, outcome = self.act(state, action, ranks(for_moves), ranks(for_beams))
        return self.spawn(state, for_spawn), outcome

    def observe(self, state: Grid) -> View:
        radius = self.settings.view_radius
        seen = self.geometry.views(self._drawn(state), state.position, state.facing, radius)
        return View(_pixels(seen))

    def whole_state(self, state: Grid) -> tf.Tensor:
        return _pixels(tf.reshape(self._drawn(state), [-1, *self.geometry.shape]))

    def vacant_orchard(self, state: Grid) -> tf.Tensor:
        """[batch, cell]: where an apple could grow."""
        return ~state.apples & ~self.geometry.marked(state.position) & self.orchard

    def summarize(self, counts: Mapping[str, tf.Tensor]) -> dict[str, tf.Tensor]:
        """Sustainability: an agent's mean step of eating, averaged over the agents that ate."""
        apples = counts["apples"]
        eaten = tf.reduce_sum(apples, axis=-1)
        when = tf.reduce_sum(apples * tf.range(1.0, apples.shape[-1] + 1), axis=-1)
        summed = tf.reduce_sum(tf.math.divide_no_nan(when, eaten), axis=1)
        return {"sustainability": tf.math.divide_no_nan(summed, tf.reduce_sum(tf.sign(eaten), 1))}

    def board(self, state: Grid) -> Board:
        cells = PALETTE[self._drawn(state)[0]].reshape(*self.geometry.shape, 3)
        return Board(cells, self.geometry.places[state.position[0]], AHEAD[state.facing[0]])

    def _drawn(self, state: Grid) -> tf.Tensor:
        """[batch, cell]: each cell's entry of the palette."""
        drawn = tf.where(state.apples, APPLE, tf.where(state.waste, WASTE, self.scenery))
        for agent in range(self.spec.n_agents):
            here = state.position[:, agent, None] == tf.range(self.geometry.size)
            drawn = tf.where(here, AGENT + agent, drawn)
        return tf.where(state.beam, BEAM, drawn)


def _pixels(drawn: tf.Tensor) -> tf.Tensor:
    return tf.gather((PALETTE / 256).astype(np.float32), drawn)


def lookup(table: np.ndarray, row: tf.Tensor, column: tf.Tensor) -> tf.Tensor:
    """table[row, column], elementwise."""
    return tf.gather(table.reshape(-1, *table.shape[2:]), row * table.shape[1] + column)
