"""The asymmetric room: agent 0 can leave only while agent 1, who gains nothing, pulls the lever."""

from typing import NamedTuple

import tensorflow as tf

from lio.env.game import Game, GameSpec, Outcome, View, near
from lio.env.rooms.escape import EXIT_REWARD
from lio.env.rooms.settings import AsymmetricRoomSettings


class Room(NamedTuple):
    position: tf.Tensor  # [batch, agent]: 0 is start; 1 is agent 0's door and agent 1's lever
    given: tf.Tensor  # [batch, 1], this episode's total from agent 0 to agent 1


class AsymmetricRoom(Game):
    Settings = AsymmetricRoomSettings

    def __init__(self, settings: AsymmetricRoomSettings) -> None:
        self.spec = GameSpec(
            observation_shapes=[(5,), (2,)],
            n_actions=[2, 2],
            max_steps=settings.max_steps,
            observes_incentives=True,
            action_names=["start", "door/lever"],
            optimum=EXIT_REWARD - 1,
            success_above=near(EXIT_REWARD - 1),
        )

    def reset(self, noise: tf.Tensor) -> Room:
        return Room(tf.zeros([noise.shape[0], 2], tf.int32), tf.zeros([noise.shape[0], 1]))

    def observe(self, state: Room) -> View:
        leaver, puller = tf.unstack(tf.one_hot(state.position, 2), axis=1)
        whole_room = tf.concat([leaver, puller, state.given], axis=-1)
        return View(tf.stack([whole_room, tf.pad(puller, [[0, 0], [0, 3]])], axis=1))

    def step(
        self, state: Room, action: tf.Tensor, incentives: tf.Tensor, noise: tf.Tensor
    ) -> tuple[Room, Outcome]:
        away = action == 1
        leaves = tf.reduce_all(away, axis=1)
        moved = tf.cast(action[:, 1] != state.position[:, 1], tf.float32)
        lever, door = away & [False, True], away & [True, False]
        return Room(action, state.given + incentives[:, 0, 1:]), Outcome(
            reward=tf.stack([tf.where(leaves, EXIT_REWARD, -1.0), -moved], axis=1),
            terminated=leaves,
            counts={"lever": lever, "door": door},
            conditions={"lever": lever, "start": ~away, "door": door},
        )
