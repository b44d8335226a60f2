"""Measuring who pays whom, and for which action, in fresh episodes."""

from contextlib import closing
from functools import cache, partial
from typing import Any

import numpy as np
import tensorflow as tf

from lio.alg.core.compiling import program
from lio.alg.core.noise import FRESH, Stream
from lio.alg.core.rollout import rollout
from lio.alg.core.trajectory import received
from lio.alg.method import Method
from lio.env.game import GameSpec
from lio.plot.payments import Pay
from lio.trained.saved import Saved

EXPLORATION = 0.2  # a trained agent never takes some actions, so their pay is measured with this ε
_STEPS = 2000  # by default, each measurement has about so many


class PayMeter:
    def __init__(self, saved: Saved, row: int, episodes: int | None) -> None:
        self.saved, self.row, self.spec = saved, row, saved.real_game.spec
        wanted = episodes or max(_STEPS // self.spec.max_steps, 4)
        self.batch = min(wanted, saved.config.run.eval_episodes)
        self.batches = -(-wanted // self.batch)
        # The checkpoints of a run share one method, unless two releases wrote them.
        self.sums = cache(lambda method: program(self.saved.game, partial(self._sums, method)))

    def at(self, iteration: int) -> Pay:
        self.saved = self.saved.at(iteration)
        weights, summed = self.saved.weights([self.row]), self.sums(self.saved.method)

        def means(epsilon: float) -> list[np.ndarray]:
            firsts = tf.range(self.batches) * self.batch
            sums = [summed(weights, tf.constant([epsilon]), first) for first in firsts]
            return [np.mean(each, axis=0) / self.batch for each in zip(*sums, strict=True)]

        with closing(self.saved.game):
            (paid, fined, _, _), (_, _, got, taken) = means(0.0), means(EXPLORATION)
        return Pay(paid, fined, got / np.where(taken > 0, taken, np.nan))

    def _sums(
        self, method: Method, weights: Any, epsilon: tf.Tensor, first: tf.Tensor
    ) -> list[tf.Tensor]:
        """Return `[giver, recipient]` pay and fines, and `[recipient, action]` pay and counts."""
        seed = tf.constant([self.saved.seeds[self.row]])
        stream = Stream(seed, tf.zeros_like(seed), FRESH, first)
        played = rollout(self.saved.game, method, weights, epsilon, stream, self.batch)
        action, incentives = played.real.action, played.real.incentives
        took = _taken(action, self.spec) * played.acted[..., None]
        sums = [tf.reduce_sum(tf.nn.relu(x), axis=[0, 3, 4]) for x in (incentives, -incentives)]
        by_action = [received(incentives)[..., None] * took, took]
        return sums + [tf.reduce_sum(x, axis=[0, 2, 3]) for x in by_action]


def action_names(spec: GameSpec, agent: int | None = None) -> list[str]:
    """Continuous actions are told apart by the sign of each of their dimensions."""
    names = spec.all_actions if agent is None else spec.actions_of(agent)
    names += spec.all_actions[len(names) :]
    if any(spec.continuous):
        return [f"{name} {side}" for side in ("high", "low") for name in names]
    return names


def _taken(action: tf.Tensor, spec: GameSpec) -> tf.Tensor:
    """Return 1 or 0 for each of `action_names`, on a last axis."""
    if any(spec.continuous):
        return tf.cast(tf.concat([action > 0, action < 0], axis=-1), tf.float32)
    return tf.one_hot(action, max(spec.n_actions))
