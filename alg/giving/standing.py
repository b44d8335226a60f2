"""What the agents of `lio_wages` know of how each of them is doing. All are [replica, agent]."""

from typing import NamedTuple

import tensorflow as tf

from lio.alg.core.tensors import along, centred, masked_mean, total
from lio.alg.core.trajectory import Trajectory

_AVERAGING = 0.05  # the weight of the latest batch
_UNSEEN = 1e30
_ENOUGH = 0.4  # of the mean gain; the trial is short, and can misjudge an unpaid payoff


class Standing(NamedTuple):
    payoff: tf.Tensor  # in an episode, and in the game's own units
    reward: tf.Tensor  # the game's part of it
    unpaid: tf.Tensor  # the payoff as it was when the trial without pay ended
    lowest: tf.Tensor  # the least reward so far, in the same units
    game_noise: tf.Tensor  # the standard deviation of the advantage in game rewards
    payoff_noise: tf.Tensor  # and of that in payoffs

    @classmethod
    def start(cls, replicas: int, agents: int) -> "Standing":
        zeros = tf.zeros([replicas, agents])
        return cls(zeros, zeros, zeros, zeros + _UNSEEN, zeros, zeros)

    def observed(
        self, played: Trajectory, advantages: list[tf.Tensor], is_trial: tf.Tensor
    ) -> "Standing":
        """Enter a batch, with its advantages of both kinds. `is_trial` is `[replica]`, bool."""
        rate = tf.where(self.lowest < _UNSEEN / 2, tf.cast(_AVERAGING, self.lowest.dtype), 1)
        episodes = played.acted.shape[2]
        latest = [total(played.units * x) / episodes for x in (played.payoffs, played.reward)]
        for x in advantages:
            latest.append(tf.sqrt(masked_mean(centred(x, played.acted) ** 2, played.acted)))
        before = self.payoff, self.reward, self.game_noise, self.payoff_noise
        payoff, reward, *noises = (x + rate * (y - x) for x, y in zip(before, latest, strict=True))
        rewards = tf.where(played.acted > 0, played.units * played.reward, _UNSEEN)
        lowest = tf.minimum(self.lowest, tf.reduce_min(rewards, axis=[2, 3]))
        unpaid = tf.where(is_trial[:, None], payoff, self.unpaid)
        return Standing(payoff, reward, unpaid, lowest, *noises)

    def earnings(self, played: Trajectory) -> tf.Tensor:
        """Return the rewards that can be shared: those above zero, and above the least so far."""
        floor = along(tf.nn.relu(self.lowest), played.reward)
        return tf.nn.relu(played.reward - tf.math.divide_no_nan(floor, played.units))

    def comfort(self) -> tf.Tensor:
        """Return how far an agent's gain over going unpaid lies beyond enough, within ±1.

        Agents can cooperate by accident in the trial, and then swap roles. So one that did better
        there than the others may not claim to give up more in the game than the group gains.
        """
        surplus = tf.reduce_sum(self.payoff - self.unpaid, axis=1, keepdims=True)
        least = tf.reduce_min(self.unpaid, axis=1, keepdims=True)
        gain = self.payoff - tf.minimum(self.unpaid, tf.maximum(self.reward + surplus, least))
        enough = _ENOUGH * tf.reduce_mean(gain, axis=1, keepdims=True)
        beyond = tf.math.divide_no_nan(gain, enough) - 1
        return tf.where(surplus > 0, tf.clip_by_value(beyond, -1, 1), 1)

    def stake(self) -> tf.Tensor:
        """Return how much the deal is worth keeping up: 0 to one that would do as well without."""
        return tf.nn.relu(self.comfort())
