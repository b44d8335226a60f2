"""Escape Room (N, M): M agents must pay to pull a lever so that the others can leave."""

from typing import NamedTuple

import numpy as np
import tensorflow as tf

from lio.env.game import Game, GameSpec, Outcome, View, near, others
from lio.env.rooms.settings import EscapeRoomSettings

LEVER, START, DOOR = range(3)
EXIT_REWARD = 10.0


class Room(NamedTuple):
    position: tf.Tensor  # [batch, agent]
    given: tf.Tensor  # [batch, giver, recipient], this episode's totals, in float64


class EscapeRoom(Game):
    Settings = EscapeRoomSettings

    def __init__(self, settings: EscapeRoomSettings) -> None:
        self.settings = settings
        n, m = settings.n_agents, settings.min_at_lever
        optimum = None if settings.random_start else EXIT_REWARD * (n - m) - m
        self.spec = GameSpec(
            observation_shapes=[(3 * n + n - 1,)] * n,
            n_actions=[3] * n,
            max_steps=settings.max_steps,
            reset_noise=n if settings.random_start else 0,
            observes_incentives=True,
            action_names=["lever", "start", "door"],
            optimum=optimum,
            success_above=None if optimum is None else near(optimum),
        )

    def reset(self, noise: tf.Tensor) -> Room:
        batch, n = noise.shape[0], self.spec.n_agents
        nothing = tf.zeros([batch, n, n], tf.float64)  # sums as the 2020 program does, to the bit
        if self.settings.random_start:
            return Room(tf.cast(noise * 3, tf.int32), nothing)
        return Room(tf.fill([batch, n], START), nothing)

    def observe(self, state: Room) -> View:
        """Own position, the others' positions, and the total given to each of them."""
        batch, n = state.position.shape
        own = np.arange(n)[:, None]
        positions = tf.gather(state.position, np.hstack([own, others(n)]), axis=1)
        positions = tf.reshape(tf.one_hot(positions, 3), [batch, n, 3 * n])
        given = tf.gather(tf.reshape(state.given, [batch, n * n]), own * n + others(n), axis=1)
        return View(tf.concat([positions, tf.cast(given, tf.float32)], axis=-1))

    def step(
        self, state: Room, action: tf.Tensor, incentives: tf.Tensor, noise: tf.Tensor
    ) -> tuple[Room, Outcome]:
        lever, door = action == LEVER, action == DOOR
        pulling = tf.reduce_sum(tf.cast(lever, tf.int32), axis=1, keepdims=True)
        leaves = door & (pulling >= self.settings.min_at_lever)
        moved = tf.cast(action != state.position, tf.float32)
        return Room(action, state.given + tf.cast(incentives, tf.float64)), Outcome(
            reward=tf.where(leaves, EXIT_REWARD, -moved),
            terminated=tf.reduce_any(leaves, axis=1),
            counts={"lever": lever, "door": door},
            conditions={"lever": lever, "start": action == START, "door": door},
        )
