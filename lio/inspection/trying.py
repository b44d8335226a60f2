"""Playing with some actions chosen at random, so that what follows them is their effect."""

from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from lio.alg.core.actor import Actor, Choice, Delegate, Past
from lio.alg.core.noise import Stream, sample
from lio.alg.core.tensors import along
from lio.alg.core.trajectory import Steps, Transfers
from lio.env.game import GameSpec, View


class Plan(NamedTuple):
    weights: Any
    tries: tf.Tensor  # [replica, agent, episode, decision], bool: where it acts at random


class Trying(Delegate):
    """Its weights are a `Plan`. The last number of its memory counts an agent's decisions."""

    def __init__(self, actor: Actor, spec: GameSpec) -> None:
        super().__init__(actor)
        self.spec, self.memory_size = spec, self.memory_size + 1

    def begin(self, weights: Plan, stream: Stream, episodes: int) -> Plan:
        return weights._replace(weights=super().begin(weights.weights, stream, episodes))

    def act(self, weights: Plan, view: View, past: Past, noise: Any, epsilon: Any) -> Choice:
        usual = self.actor.act_within(weights.weights, view, past, noise, epsilon)
        legal = tf.cast(view.legal, tf.float32)
        random = sample(legal, noise)
        if any(self.spec.continuous):
            is_continuous = np.array(self.spec.continuous)[:, None, None]
            uniform = legal * tf.atanh(2 * noise - 1)
            random = tf.where(is_continuous, uniform, tf.one_hot(random, legal.shape[-1]))
        tries = tf.gather(weights.tries, tf.cast(past.memory[..., -1], tf.int32), batch_dims=3)
        return usual._replace(
            action=tf.where(along(tries, usual.action), random, usual.action),
            memory=usual.memory + tf.one_hot(self.memory_size - 1, self.memory_size),
        )

    def transfers(self, weights: Plan, steps: Steps, spent: Any = None) -> Transfers:
        return super().transfers(weights.weights, steps, spent)
