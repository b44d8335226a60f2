"""What every grid game shares: agents that walk on a map, fire beams and see pixels."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np
import tensorflow as tf

from lio.env.game import Board, Game, GameSpec, Outcome, Painting, View
from lio.env.grid import maps
from lio.env.grid.geometry import AHEAD, Geometry, ranks, resolve_moves
from lio.env.grid.settings import GridWorldSettings

LEFT, RIGHT, UP, DOWN, STAY, CLOCKWISE, ANTICLOCKWISE = range(7)

Colour = tuple[int, int, int]
AGENT_COLOURS = [
    *[(159, 67, 255), (2, 81, 154), (204, 0, 204), (230, 40, 40), (255, 150, 0)],
    *[(255, 240, 60), (255, 170, 200), (0, 130, 110), (255, 255, 255), (120, 0, 40)],
]
BEAM_COLOUR = (100, 255, 255)


class World(NamedTuple):
    position: tf.Tensor  # [batch, agent], cells
    facing: tf.Tensor  # [batch, agent]
    things: dict[str, tf.Tensor]  # by symbol: [batch, cell], bool
    beam: tf.Tensor  # [batch, cell], bool: where the last step's beams went


class Shots(NamedTuple):
    lit: tf.Tensor  # [batch, cell], bool
    targets: tf.Tensor  # [batch, cell], bool: those that are left
    hits: tf.Tensor  # [batch, agent]: how many targets each agent removed
    struck: tf.Tensor  # [batch, shooter, agent], bool


class GridWorld(Game):
    """A step is `act`, then `spawn`. A new game sets `colours`, and overrides either or both."""

    Settings: ClassVar[type[GridWorldSettings]] = GridWorldSettings
    colours: ClassVar[Mapping[str, Colour]] = {}
    """The colour of each of the game's own symbols. Later ones are drawn over earlier ones."""
    fixed_colours: ClassVar[Mapping[str, Colour]] = {
        maps.FLOOR: (0, 0, 0),
        maps.WALL: (180, 180, 180),
    }
    """The same for symbols that never change. The first is also the ground and the outside."""
    agent_colours: ClassVar[Sequence[Colour]] = AGENT_COLOURS
    pixel_scale: ClassVar[int] = 256
    """What an observation's colours are divided by."""

    def __init__(
        self, settings: GridWorldSettings, spawn_noise: int = 0, more_actions: Sequence[str] = ()
    ) -> None:
        """`spawn` gets `spawn_noise` random numbers. `more_actions` follow the moves and turns."""
        self.settings, self.spawn_noise = settings, spawn_noise
        self.geometry, n = Geometry(settings.map), settings.n_agents
        self.spawn_points = np.flatnonzero(self.geometry.where(maps.SPAWN))[::-1].astype(np.int32)
        self.steps = self.geometry.step_table()
        self.palette = palette_of(type(self))
        layers = [entry * self.geometry.where(s) for entry, s in enumerate(self.fixed_colours)]
        self.scenery = np.max(layers, axis=0).astype(np.int32)  # [cell]: its entry of the palette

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
            palette=self._seen_colours(),
        )

    def _seen_colours(self) -> np.ndarray | None:
        if not type(self).observe.__module__.startswith("lio."):  # it may show anything
            return None
        agents = len(self.fixed_colours) + len(self.colours) + self.settings.n_agents
        used = np.unique([*self.palette[:agents], self.palette[-1]], axis=0)
        return np.asarray(used[(used != self.palette[0]).any(axis=1)] / self.pixel_scale)

    # What a game overrides

    def act(
        self, state: Any, action: tf.Tensor, move_rank: tf.Tensor, fire_rank: tf.Tensor
    ) -> tuple[Any, Outcome]:
        """Move and turn, for no reward. All are `[batch, agent]`; the ranks are random orders."""
        direction = lookup(self.direction, state.facing, action)
        target = lookup(self.steps, state.position, direction)
        position = resolve_moves(state.position, target, move_rank)
        state = state._replace(position=position, facing=lookup(self.turned, state.facing, action))
        return state, Outcome(tf.zeros(action.shape), tf.zeros(action.shape[:1], tf.bool))

    def spawn(self, state: Any, noise: tf.Tensor) -> Any:
        """Let things appear, at the start and after each step. `noise` is [batch, spawn_noise]."""
        return state

    def first_state(self, world: World) -> Any:
        """A game may keep its state in a NamedTuple of its own, and then overrides `things`."""
        return world

    def things(self, state: Any) -> Mapping[str, tf.Tensor]:
        """Return where each symbol of `colours` lies, as `[batch, cell]`, bool."""
        things: Mapping[str, tf.Tensor] = state.things
        return things

    # What a game calls

    def fire(
        self, state: Any, fires: tf.Tensor, rank: tf.Tensor, targets: tf.Tensor, width: int = 1
    ) -> Shots:
        """Fire beams of 1 or 3 rays, one after another. `fires` and `rank` are `[batch, agent]`.

        A ray stops at a wall, an agent, or one of the `[batch, cell]` targets, which it removes.
        """
        rays = lookup(self.geometry.ray_table(width), state.position, state.facing)
        occupied, distance = self.geometry.marked(state.position), tf.range(rays.shape[-1])
        queue = tf.reduce_sum(
            tf.cast(fires[:, None] & (rank[:, None] < rank[:, :, None]), tf.int32), 2
        )
        queue = tf.where(fires, queue, -1)  # only those who fire have a place

        def shoot(turn: tf.Tensor, before: Shots) -> tuple[tf.Tensor, Shots]:
            its_turn = queue == turn
            ray = tf.reduce_max(tf.where(its_turn[:, :, None, None], rays, -1), axis=1)
            stops = tf.gather(before.targets | occupied, tf.maximum(ray, 0), batch_dims=1)
            end = tf.reduce_min(tf.where(stops, distance, distance[-1]), axis=-1, keepdims=True)
            reached = tf.reshape(tf.where(distance <= end, ray, -1), [ray.shape[0], -1])
            lit = self.geometry.marked(reached)
            removed = tf.reduce_sum(tf.cast(lit & before.targets, tf.int32), axis=1, keepdims=True)
            return turn + 1, Shots(
                lit=before.lit | lit,
                targets=before.targets & ~lit,
                hits=tf.where(its_turn, removed, before.hits),
                struck=before.struck
                | its_turn[:, :, None] & self.under_agents(state, lit)[:, None],
            )

        nobody, last = tf.zeros([*rank.shape, rank.shape[1]], tf.bool), tf.reduce_max(queue)
        start = Shots(tf.zeros_like(targets), targets, tf.zeros_like(rank), nobody)
        shots: Shots = tf.while_loop(lambda turn, _: turn <= last, shoot, (0, start))[1]
        return shots

    def under_agents(self, state: Any, cells: tf.Tensor) -> tf.Tensor:
        """Return the `[batch, agent]` entries of `[batch, cell]` where the agents stand."""
        return tf.gather(cells, state.position, batch_dims=1)

    # The functions of a `Game`

    def reset(self, noise: tf.Tensor) -> Any:
        batch, n = noise.shape[0], self.spec.n_agents
        for_spawn, for_facing, for_points = tf.split(noise, [self.spawn_noise, n, -1], axis=1)
        points = tf.tile(tf.range(n)[None], [batch, 1])
        if self.settings.shuffle_spawn:
            points = tf.argsort(for_points, axis=1)[:, :n]
        world = World(
            position=tf.gather(self.spawn_points, points),
            facing=tf.cast(for_facing * (4 if self.settings.random_facing else 0), tf.int32),
            things={s: tf.tile(self.geometry.where(s)[None], [batch, 1]) for s in self.colours},
            beam=tf.zeros([batch, self.geometry.size], tf.bool),
        )
        return self.spawn(self.first_state(world), for_spawn)

    def step(
        self, state: Any, action: tf.Tensor, incentives: tf.Tensor, noise: tf.Tensor
    ) -> tuple[Any, Outcome]:
        n = self.spec.n_agents
        for_spawn, for_moves, for_beams = tf.split(noise, [self.spawn_noise, n, n], axis=1)
        state, outcome = self.act(state, action, ranks(for_moves), ranks(for_beams))
        return self.spawn(state, for_spawn), outcome

    def observe(self, state: Any) -> View:
        return self._view(self._drawn(state), state.position, state.facing)

    def _view(self, drawn: tf.Tensor, position: tf.Tensor, facing: tf.Tensor) -> View:
        def seen(board: tf.Tensor) -> tf.Tensor:
            return self.geometry.views(board, position, facing, self.settings.view_radius)

        picture = self._pixels(seen(drawn))
        if self.spec.palette is None:
            return View(picture)
        return View(picture, painting=Painting(picture, seen(tf.gather(self._numbers, drawn))))

    @cached_property
    def _numbers(self) -> np.ndarray:
        """Each entry of the palette, as a `Painting` counts it."""
        is_colour = (self.palette[:, None] / self.pixel_scale == self.spec.palette).all(axis=-1)
        return np.asarray(is_colour @ np.arange(1, is_colour.shape[1] + 1, dtype=np.int32))

    def whole_state(self, state: Any) -> tf.Tensor:
        return self._pixels(tf.reshape(self._drawn(state), [-1, *self.geometry.shape]))

    def board(self, state: Any) -> Board:
        cells = self.palette[self._drawn(state)[0]].reshape(*self.geometry.shape, 3)
        return Board(cells, self.geometry.places[state.position[0]], AHEAD[state.facing[0]])

    def _drawn(self, state: Any) -> tf.Tensor:
        """Return each cell's entry of the palette, as `[batch, cell]`."""
        things, cells = self.things(state), tf.range(self.geometry.size)
        layers = [things[symbol] for symbol in self.colours]
        layers += [state.position[:, agent, None] == cells for agent in range(self.spec.n_agents)]
        drawn = self.scenery
        for entry, layer in enumerate(layers, start=len(self.fixed_colours)):
            drawn = tf.where(layer, entry, drawn)
        return tf.where(state.beam, len(self.palette) - 1, drawn)

    def _pixels(self, drawn: tf.Tensor) -> tf.Tensor:
        return tf.gather((self.palette / self.pixel_scale).astype(np.float32), drawn)


def palette_of(game: type[GridWorld]) -> np.ndarray:
    """Return every colour of a game, as `[entry, RGB]`, in the order of drawing."""
    cells = [*game.fixed_colours.values(), *game.colours.values()]
    return np.array([*cells, *game.agent_colours, BEAM_COLOUR], np.uint8)


def lookup(table: np.ndarray, row: tf.Tensor, column: tf.Tensor) -> tf.Tensor:
    """Return table[row, column], elementwise."""
    return tf.gather(table.reshape(-1, *table.shape[2:]), row * table.shape[1] + column)
