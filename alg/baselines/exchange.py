"""Reward exchange: each agent keeps a share s of its reward, and the others split the rest."""

from abc import abstractmethod

import tensorflow as tf

from lio.alg.baselines.paying import Paying, PayWeights
from lio.alg.core.tensors import along
from lio.alg.core.trajectory import Steps, Trajectory
from lio.alg.pay import PaySettings
from lio.env.base_settings import Probability
from lio.env.game import GameSpec


class Sharing(Paying):
    """Givers pass on shares of their own rewards, and of their losses too."""

    def __init__(self, settings: PaySettings, spec: GameSpec) -> None:
        super().__init__(settings, spec)
        self.reach = settings.reach(spec)

    @abstractmethod
    def shares(self, weights: PayWeights, played: Trajectory) -> tf.Tensor:
        """Return `[replica, giver, recipient, episode, step]`."""

    def pay(self, weights: PayWeights, steps: Steps) -> tf.Tensor:
        return self.shares(weights, steps.results) * steps.results.reward[:, :, None]

    def charge(self, weights: PayWeights, steps: Steps, incentives: tf.Tensor) -> tf.Tensor:
        return tf.reduce_sum(incentives, axis=2)


class ExchangeSettings(PaySettings):
    by_learner = {"shared": {"self_interest": 0.3}}

    self_interest: Probability | None = None
    """s, the share of its reward that an agent keeps. Unset: 2/(N + 1)."""


class RewardExchange(Sharing):
    Settings = ExchangeSettings

    def shares(self, weights: PayWeights, played: Trajectory) -> tf.Tensor:
        """(1 − s)/(N − 1) within reach. A share that cannot be paid stays with its giver."""
        n, linked = self.spec.n_agents, self.reach.linked(played.steps)
        is_set = "self_interest" in weights.numbers  # None is no float, so it is absent there
        kept = along(weights.hyper.self_interest, linked) if is_set else 2 / (n + 1)
        return linked * (1 - kept) / (n - 1)
