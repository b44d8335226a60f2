"""Harvest as Phan et al. (2022) play it: agents take turns to eat apples, or to freeze each other.

Within a step the agents act in a random order, and apples grow cell by cell. Both are worked out
for everyone at once, by applying the rule until nothing changes.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from lio.env.game import Board, Game, GameSpec, Means, Outcome, View, per_step
from lio.env.grid import maps
from lio.env.grid.geometry import Geometry, ranks
from lio.env.grid.harvest import NEARBY
from lio.env.grid.settings import TagHarvestSettings
from lio.env.grid.world import AGENT_COLOURS, lookup

WAYS = {"down": (1, 0), "up": (-1, 0), "left": (0, -1), "right": (0, 1)}  # (row, column)
FIRST_TAG = 1 + len(WAYS)  # the actions are to stay, to move each way, and to tag each way
SIGHT, TAG_LENGTH, TAG_WIDTH, FREEZE, TURN_COST = 3, 3, 2, 25, 0.01
GROWTH = {1: 0.01, 3: 0.05, 5: 0.1}  # an apple's chance, from this many apples nearby
EARLIER = np.array([(row, column) for row, column in NEARBY if (column, row) < (0, 0)])


class Meadow(NamedTuple):
    position: tf.Tensor  # [batch, agent], cells
    frozen: tf.Tensor  # [batch, agent]: how many turns each has still to miss
    apples: tf.Tensor  # [batch, cell], bool


class TagHarvest(Game):
    Settings = TagHarvestSettings

    def __init__(self, settings: TagHarvestSettings) -> None:
        self.geometry, n = Geometry(settings.map), settings.n_agents
        self.first_apples = self.geometry.where(maps.APPLE)
        self.others = ~np.eye(n, dtype=bool)
        moves = np.array([(0, 0), *WAYS.values()], np.int32)
        self.steps = self.geometry.step_table(np.vstack([moves, 0 * moves[1:]]))
        self.aims = np.vstack([0 * moves, moves[1:]]).T  # [(row, column), action]
        self.fixed_planes, self.windows = _view_tables(self.geometry)
        self.spec = GameSpec(
            observation_shapes=[(4 * (2 * SIGHT + 1) ** 2,)] * n,
            n_actions=[FIRST_TAG + len(WAYS)] * n,
            max_steps=settings.max_steps,
            reset_noise=self.geometry.size,
            step_noise=self.geometry.size + n,
            action_names=["stay", *WAYS, *(f"tag {way}" for way in WAYS)],
        )

    def reset(self, noise: tf.Tensor) -> Meadow:
        position = tf.math.top_k(tf.where(self.first_apples, -1.0, noise), self.spec.n_agents)[1]
        apples = tf.tile(self.first_apples[None], [noise.shape[0], 1])
        return Meadow(position, tf.zeros_like(position), apples)

    def step(
        self, state: Meadow, action: tf.Tensor, incentives: tf.Tensor, noise: tf.Tensor
    ) -> tuple[Meadow, Outcome]:
        for_growth, for_order = tf.split(noise, [self.geometry.size, -1], axis=1)
        state, outcome = self.act(state, action, ranks(for_order))
        return self.spawn(state, for_growth), outcome

    def act(self, state: Meadow, action: tf.Tensor, rank: tf.Tensor) -> tuple[Meadow, Outcome]:
        """Play everyone's turn, the lowest `[batch, agent]` rank first."""
        start, before = state.position, rank[:, :, None] < rank[:, None]  # [batch, agent, other]
        after, tags = ~before & self.others, action >= FIRST_TAG

        def by_any(agents: tf.Tensor, reaches: tf.Tensor) -> tf.Tensor:
            return tf.reduce_any(agents[:, :, None] & reaches, axis=1)

        # An agent loses its turn to an earlier tag, unless the tagger has lost its own.
        free, forestalls = state.frozen == 0, before & self._covered(start, action, start)
        plays = _settled(lambda plays: free & ~by_any(plays & tags, forestalls), free)
        end = tf.where(plays, lookup(self.steps, start, action), start)
        hit_later = by_any(plays & tags, after & self._covered(start, action, end))
        frozen = tf.where(plays, 0, tf.where(free, FREEZE, state.frozen) - 1)
        frozen = tf.where(hit_later & (frozen == 0), FREEZE, frozen)

        hungry = plays & ~tags & tf.gather(state.apples, end, batch_dims=1)
        eats = hungry & ~by_any(hungry, before & (end[:, :, None] == end[:, None]))
        apples = state.apples & ~self.geometry.marked(tf.where(eats, end, -1))

        near_start, near_end = (self.geometry.within(start, x, SIGHT) for x in (start, end))
        return Meadow(end, frozen, apples), Outcome(
            reward=tf.cast(eats, tf.float32) - TURN_COST * tf.cast(plays, tf.float32),
            terminated=~tf.reduce_any(apples, axis=1),
            counts={"apples": eats, "tags": plays & tags, "unfrozen": frozen == 0},
            conditions={"eating": eats, "tagging": plays & tags},
            neighbours=plays[:, :, None] & ((before & near_start) | (after & near_end)),
        )

    def spawn(self, state: Meadow, noise: tf.Tensor) -> Meadow:
        """Grow apples, from one random number for each cell."""
        new = _settled(
            lambda new: noise < self.growth_chances(state.apples, new), tf.zeros_like(state.apples)
        )
        return state._replace(apples=state.apples | new)

    def growth_chances(self, apples: tf.Tensor, new: tf.Tensor) -> tf.Tensor:
        """All are `[batch, cell]`. Cells go column by column, and count earlier new apples."""
        nearby = self.geometry.count_at(apples, NEARBY) + self.geometry.count_at(new, EARLIER)
        chances = tf.zeros(apples.shape)
        for fewest, chance in GROWTH.items():
            chances = tf.where(~apples & (nearby >= fewest), chance, chances)
        return chances

    def observe(self, state: Meadow) -> View:
        """Four planes, as [plane, column, row]: itself, the outside, apples and unfrozen others."""
        size = self.geometry.size
        place = tf.where(state.frozen == 0, state.position, size)
        crowd = tf.add_n([tf.one_hot(each, size) for each in tf.unstack(place, axis=1)])
        # A view reads the apples, the crowd, the crowd less itself at its centre, or else a zero.
        layers = [tf.cast(state.apples, tf.float32), crowd, crowd - 1, 0 * crowd[:, :1]]
        seen = tf.gather(tf.concat(layers, axis=1), tf.gather(self.windows, place), batch_dims=1)
        return View(tf.concat([tf.gather(self.fixed_planes, place), seen], axis=-1))

    def summarize_means(self, means: Means) -> dict[str, tf.Tensor]:
        own = {"sustainability": per_step(means, "apples"), "peace": per_step(means, "unfrozen")}
        return {"efficiency": means["collective_return"]} | own

    def board(self, state: Meadow) -> Board:
        """Frozen agents are grey."""
        cells = np.outer(state.apples[0], (0, 255, 0)).astype(np.uint8)
        for agent, (cell, frozen) in enumerate(
            zip(state.position[0], state.frozen[0], strict=True)
        ):
            cells[cell] = (110,) * 3 if frozen else AGENT_COLOURS[agent % len(AGENT_COLOURS)]
        return Board(
            cells.reshape(*self.geometry.shape, 3), self.geometry.places[state.position[0]]
        )

    def _covered(self, start: tf.Tensor, action: tf.Tensor, cells: tf.Tensor) -> tf.Tensor:
        """Return whose tag would reach whose `[batch, agent]` cell, as `[batch, agent, other]`."""
        rows, columns = self.geometry.gaps(start, cells)
        down, right = (tf.gather(aim, action)[:, :, None] for aim in self.aims)
        ahead, aside = rows * down + columns * right, rows * right + columns * down
        return (ahead >= 0) & (ahead <= TAG_LENGTH) & (tf.abs(aside) <= TAG_WIDTH)


def _view_tables(geometry: Geometry) -> tuple[np.ndarray, np.ndarray]:
    """Return, by an agent's cell, its first two planes, and where `observe` finds the other two.

    Both have one more row, for a frozen agent, which sees zeros.
    """
    around = np.argwhere(np.ones([2 * SIGHT + 1] * 2))[:, ::-1] - SIGHT  # column by column
    cells, is_centre, size = geometry.open_cells(around), ~around.any(axis=1), geometry.size
    fixed = np.hstack([np.broadcast_to(is_centre, cells.shape), cells < 0]).astype(np.float32)
    found = np.hstack([cells, cells + size * (1 + is_centre)])
    windows = np.where(np.tile(cells, 2) < 0, 3 * size, found).astype(np.int32)
    return np.pad(fixed, [(0, 1), (0, 0)]), np.pad(
        windows, [(0, 1), (0, 0)], constant_values=3 * size
    )


def _settled(rule: Callable[[tf.Tensor], tf.Tensor], guess: tf.Tensor) -> tf.Tensor:
    """Apply a rule until nothing changes. That must come, if no entry depends on a later one."""
    return tf.while_loop(
        lambda old, new: tf.reduce_any(old != new),
        lambda _, new: (new, rule(new)),
        (guess, rule(guess)),
    )[1]
