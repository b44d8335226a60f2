"""`lio crossplay`: every member with every other."""

import itertools
import math
from contextlib import closing

import numpy as np
import pandas as pd
import tensorflow as tf

from lio.alg.core.compiling import program
from lio.alg.core.evaluation import Figures, evaluate
from lio.alg.core.noise import FRESH, Stream
from lio.compute import shards
from lio.env.game import Game
from lio.env.wrappers.base import Wrapper
from lio.errors import InputError
from lio.runs.columns import figure_columns, figure_names
from lio.trained.members import Members
from lio.trained.mixtures import Lineup

MAX_MEMBERS = 256
_FLOATS_PER_CALL = 2**20  # of observations; it keeps a call's memory modest on any game


class CrossPlay:
    def __init__(self, game: Game, members: Members, episodes: int, teams: int) -> None:
        if len(members.each) > MAX_MEMBERS:
            raise InputError(
                f"{len(members.each)} members are more than the limit of {MAX_MEMBERS}"
            )
        self.members, self.game, spec = members.each, game, game.spec
        self.lineups = lineups(len(members.each), spec.n_agents, teams)
        actor, without_probes = Lineup(members.mixture, spec.n_agents), Wrapper(game)
        batch = min(episodes, 100 if len(spec.observation_shape) == 1 and not spec.on_host else 10)
        floats = batch * spec.n_agents**2 * spec.max_steps * math.prod(spec.observation_shape)
        most = min(len(self.lineups), 6 if spec.on_host else 100)
        self.per_call = int(np.clip(_FLOATS_PER_CALL // floats, 1, most))

        def play(seats: tf.Tensor, seed: tf.Tensor) -> Figures:
            stream = Stream(seed, tf.zeros_like(seed), FRESH)
            weights = actor.gather(seats)
            return evaluate(without_probes, actor, weights, stream, tf.constant(episodes), batch)

        self.play = program(game, play)

    def table(self) -> pd.DataFrame:
        """A row per team. Episodes are those of `lio evaluate` for the member in seat 0."""
        seats = self.lineups[:, 2:]
        seeds = np.array([member.seed for member in self.members], np.int32)[seats[:, 0]]
        with closing(self.game):
            calls = shards.shard_rows(len(seats), self.per_call)
            figures = [self.play(seats[r], seeds[r]) for r in calls]
        columns = figure_columns(shards.joined(figures, len(seats)), np.zeros(len(seats)))
        labels = np.array([member.label for member in self.members])
        return pd.DataFrame(
            {"row": self.lineups[:, 0], "column": self.lineups[:, 1]}
            | {f"seat_{k}": labels[each] for k, each in enumerate(seats.T)}
            | {name: columns[name] for name in figure_names(figures[0], {})}
        )


def lineups(members: int, seats: int, teams: int) -> np.ndarray:
    """Rows of (i, j, each seat's member): i has seat 0, and j at least one of the others.

    With more than two seats, up to `teams` different splits are drawn for each pair.
    """
    rng, result = np.random.default_rng(0), []
    for i, j in itertools.product(range(members), repeat=2):
        splits: dict[tuple[int, ...], None] = {}
        while len(splits) < (1 if i == j else min(teams, 2 ** (seats - 1) - 1)):
            if (split := rng.integers(2, size=seats - 1)).any():
                splits[tuple(split)] = None
        result += [[i, j, i, *np.where(split, j, i)] for split in splits]
    return np.array(result, np.int32)
