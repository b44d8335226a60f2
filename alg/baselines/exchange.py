"""Reward exchange: each agent keeps a share s of its reward, and the others split the rest."""

import tensorflow as tf

from lio.alg import choose
from lio.alg.baselines.independent import Independent, State
from lio.alg.core.hyper import Hyper
from lio.alg.core.measures import transfers
from lio.alg.core.tensors import along
from lio.alg.core.trajectory import Trajectory
from lio.alg.method import Metrics
from lio.alg.rival_settings import ExchangeSettings


class RewardExchange(Independent):
    Settings = ExchangeSettings
    settings: ExchangeSettings

    def rewards(self, played: Trajectory, hyper: Hyper) -> tf.Tensor:
        """N·(s·rᵢ + (1 − s)·the others' mean). A share that cannot be paid stays with its giver."""
        return self.spec.n_agents * shared_out(played.reward, self.shares(played, hyper))

    def diagnose(self, state: State, played: Trajectory, hyper: Hyper) -> Metrics:
        passed = self.shares(played, hyper) * played.reward[:, :, None]
        return super().diagnose(state, played, hyper) | transfers(passed)

    def shares(self, played: Trajectory, hyper: Hyper) -> tf.Tensor:
        """Return (1 − s)/(N − 1) within reach, as `[replica, giver, recipient, episode, step]`."""
        n, linked = self.spec.n_agents, choose.reach(self.settings, self.spec).linked(played.steps)
        is_set = "self_interest" in hyper.numbers  # None is no float, so it is absent there
        kept = along(hyper.self_interest, linked) if is_set else 2 / (n + 1)
        return linked * (1 - kept) / (n - 1)


def shared_out(rewards: tf.Tensor, shares: tf.Tensor) -> tf.Tensor:
    """Return `[replica, agent, episode, step]` rewards, once givers have passed shares of them on.

    `shares` is `[replica, giver, recipient, episode, step]`. Losses are passed on too.
    """
    passed = shares * rewards[:, :, None]
    return rewards + tf.reduce_sum(passed, axis=1) - tf.reduce_sum(passed, axis=2)
