"""What a rollout returns."""

from typing import NamedTuple

import tensorflow as tf


class Trajectory(NamedTuple):
    """Whole episodes, padded to the time limit. Axes are [replica, agent, episode, step, ...]."""

    observations: tf.Tensor
    """One longer than the rest along `step`: it includes what follows the last step."""
    legal: tf.Tensor
    """[..., action], bool."""
    action: tf.Tensor
    seen_action: tf.Tensor
    reward: tf.Tensor
    """The game's own; zero in the padding."""
    acted: tf.Tensor
    """1 on real steps, 0 in the padding."""
    terminated: tf.Tensor
    """1 on the step that truly ended the episode."""
    incentives: tf.Tensor
    """[replica, giver, recipient, episode, step], as paid in play. They carry no gradient."""
    counts: dict[str, tf.Tensor]
    occasions: dict[str, tf.Tensor]

    @property
    def observation(self) -> tf.Tensor:
        """What each action was chosen from."""
        return self.observations[:, :, :, :-1]

    @property
    def steps(self) -> "Steps":
        return Steps(self.observation, self.seen_action, self.acted)


class Steps(NamedTuple):
    """What givers know of consecutive steps. Axes are [replica, agent, episode, step, ...]."""

    observation: tf.Tensor
    seen_action: tf.Tensor
    acted: tf.Tensor


def received(incentives: tf.Tensor) -> tf.Tensor:
    """[replica, giver, recipient, ...] → [replica, recipient, ...]"""
    return tf.reduce_sum(incentives, axis=1)


def given(incentives: tf.Tensor) -> tf.Tensor:
    """[replica, giver, recipient, ...] → [replica, giver, ...]"""
    return tf.reduce_sum(incentives, axis=2)
