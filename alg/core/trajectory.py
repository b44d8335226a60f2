"""What a rollout returns."""

from typing import Any, NamedTuple

import tensorflow as tf

from lio.alg.core.tensors import tree_map
from lio.env.game import Report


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
    gift_noise: Any = ()
    """[..., recipient], uniform, for an actor that samples its gifts."""
    report: Any = ()
    """A wrapped game's `Report`; read it through `real`."""

    @property
    def observation(self) -> tf.Tensor:
        """What each action was chosen from."""
        return tree_map(lambda x: x[:, :, :, :-1], self.observations)

    @property
    def steps(self) -> "Steps":
        return Steps(self.observation, self.action, self.seen_action, self.acted, self.gift_noise)

    @property
    def real(self) -> Report:
        """Actions, rewards and incentives in the game itself, whatever wraps it."""
        if not self.report:
            return Report(self.action, self.reward, self.incentives)
        action, reward, gifts = self.report
        incentives = self.incentives + tf.transpose(gifts, [0, 1, 4, 2, 3])
        return Report(tf.cast(action, tf.int32), reward, incentives)


class Steps(NamedTuple):
    """What givers know of consecutive steps. Axes are [replica, agent, episode, step, ...]."""

    observation: tf.Tensor
    action: tf.Tensor  # a giver should read only its own
    seen_action: tf.Tensor
    acted: tf.Tensor
    gift_noise: Any = ()


def received(incentives: tf.Tensor) -> tf.Tensor:
    """[replica, giver, recipient, ...] → [replica, recipient, ...]"""
    return tf.reduce_sum(incentives, axis=1)


def given(incentives: tf.Tensor) -> tf.Tensor:
    """[replica, giver, recipient, ...] → [replica, giver, ...]"""
    return tf.reduce_sum(incentives, axis=2)
