"""Finds out whether a method's losses allow the shortcut to its givers' gradients.

People edit these losses, and a shortcut that no longer fits gives wrong gradients with no error.
So one eager update runs both ways on random episodes, before the method is compiled.
"""

import math
import warnings
from dataclasses import replace
from typing import Any

import numpy as np
import tensorflow as tf

from lio.alg.core.hyper import Hyper
from lio.alg.core.noise import TRAINING, Stream
from lio.alg.core.recording import recording
from lio.alg.core.rollout import rollout
from lio.alg.core.tensors import tree_map
from lio.alg.core.trajectory import Trajectory
from lio.alg.method import Method
from lio.env.game import Game, GameSpec, Outcome, View
from lio.errors import described

_STEPS, _EPISODES = 2, 2
_LATE_ITERATION = 10**6 + 1  # by which a term that is phased in has arrived
_TOLERANCE = 1e-4


def verify_shortcut(method: Method, state: Any, numbers: dict[str, tf.Tensor]) -> None:
    """Switch the shortcut on if it gives the same gradients. Only the first replica is read."""
    if (passes := method.passes) is None:
        return
    state = tree_map(lambda x: x[:1], state)
    # A setting of zero could hide a term that another replica of a sweep has.
    numbers = {name: tf.where(x[:1] == 0, 0.1, x[:1]) for name, x in numbers.items()}
    hyper = Hyper(numbers, tf.constant([_LATE_ITERATION]))
    game = _RandomGame(method.spec)
    stream = Stream(tf.constant([0]), hyper.iteration, TRAINING)

    def gradients(played: Trajectory, shortcut: bool) -> list[np.ndarray]:
        passes.verified = shortcut
        later = played._replace(reward=played.reward[:, :, ::-1])
        with recording() as record:
            method.update(state, played, lambda _: later, hyper)
        return [
            np.concatenate([np.ravel(x) for x in tf.nest.flatten(each.gradient)])
            for each in record.gradients
        ]

    try:
        weights = method.weights(state, hyper)
        played = rollout(game, method, weights, tf.ones([1]), stream, _EPISODES)
        passes.verified = all(
            np.abs(exact - short).max() <= _TOLERANCE * np.abs(exact).max()
            for exact, short in zip(gradients(played, False), gradients(played, True), strict=True)
        )
    except Exception as error:  # the method may need its real game
        passes.verified = False
        warnings.warn(
            "the givers' gradients are taken one by one, which is exact but slower, because an "
            f"update on random episodes failed: {described(error)}",
            stacklevel=2,
        )


class _RandomGame(Game):
    """A short game of the same sizes, whose observations and rewards are noise."""

    def __init__(self, spec: GameSpec) -> None:
        shapes = [(spec.n_agents, *spec.observation_shape), spec.whole_shape or (1,)]
        self.rng, self.shapes = np.random.default_rng(0), shapes
        self.spec = replace(
            spec, max_steps=_STEPS, on_host=False, observes_incentives=False, probes=()
        )

    def reset(self, noise: tf.Tensor) -> list[tf.Tensor]:
        state = [self._random(*shape) / math.sqrt(math.prod(shape[1:])) for shape in self.shapes]
        if self.spec.palette is not None:  # noise would match none of the colours
            cells = self.rng.choice(self.spec.palette, state[0].shape[:-1].as_list())
            state[0] = tf.constant(cells, tf.float32)
        return state

    def observe(self, state: list[tf.Tensor]) -> View:
        return View(state[0])

    def whole_state(self, state: list[tf.Tensor]) -> tf.Tensor:
        return state[1]

    def step(self, state: Any, action: Any, incentives: Any, noise: Any) -> tuple[Any, Outcome]:
        reward = 0.5 + self._random(self.spec.n_agents)
        return self.reset(noise), Outcome(reward, tf.zeros([_EPISODES], tf.bool))

    def seen_action(self, action: tf.Tensor) -> tf.Tensor:
        return action % self.spec.n_seen_actions if self.spec.n_seen_actions else action

    def _random(self, *shape: int) -> tf.Tensor:
        return tf.constant(self.rng.normal(size=(_EPISODES, *shape)), tf.float32)
