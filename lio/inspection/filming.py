"""Playing one episode and keeping its pictures."""

from functools import partial
from typing import Any

import numpy as np
import tensorflow as tf

from lio.alg.core.noise import FRESH, Stream
from lio.alg.core.rollout import rollout
from lio.assembly import build_game, wrapped
from lio.env.game import Game, Outcome
from lio.env.wrappers.base import Wrapper
from lio.errors import InputError
from lio.plot.animation import MAX_FRAMES, Episode
from lio.trained.saved import Saved


def film(saved: Saved, row: int, number: int = 0) -> Episode:
    """Episode `number` of those that `lio evaluate` plays, up to MAX_FRAMES steps of it."""
    seed = saved.seeds[row]
    if saved.game.spec.on_host:
        raise InputError(
            "`lio render` films only tensor games; play the agents of `lio.load` in your own "
            "environment, and call its `render`"
        )
    camera = _Camera(build_game(saved.config))
    game = wrapped(saved.config, camera)
    stream = Stream(tf.constant([seed]), tf.constant([0]), FRESH, number)
    play = partial(rollout, game, saved.method, saved.weights([row]), tf.zeros([1]), stream, 1)
    played = (tf.function(play, autograph=False) if saved.config.run.compile else play)()

    steps, spec, real = int(np.sum(played.acted[0, 0])), camera.spec, played.real
    return Episode(
        title=f"{saved.path.resolve().name}, seed {seed}, iteration {saved.iteration:,}",
        action_names=spec.all_actions,
        actions=np.transpose(real.action[0, :, 0, :steps]),
        rewards=np.transpose(real.reward[0, :, 0, :steps]),
        incentives=np.moveaxis(real.incentives[0, :, :, 0, :steps], -1, 0),
        boards=[camera.game.board(state) for state in camera.states[:steps]],
    )


class _Camera(Wrapper):
    """A game that remembers its states. That is impure, so XLA cannot compile it."""

    def __init__(self, game: Game) -> None:
        super().__init__(game, max_steps=min(game.spec.max_steps, MAX_FRAMES))
        self.states: list[Any] = []

    def step(
        self, state: Any, action: tf.Tensor, incentives: tf.Tensor, noise: tf.Tensor
    ) -> tuple[Any, Outcome]:
        state, outcome = self.game.step(state, action, incentives, noise)
        layout = tf.nest.map_structure(lambda _: None, state)

        def keep(*parts: tf.Tensor) -> None:
            self.states.append(tf.nest.pack_sequence_as(layout, parts))

        tf.py_function(keep, tf.nest.flatten(state), [])
        return state, outcome
