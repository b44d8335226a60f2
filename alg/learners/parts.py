"""What each value of `alg.learner` is made of. No other code asks which learner it has."""

from collections.abc import Callable
from typing import Any

from lio.alg.learners.adam import MonteCarloLearner
from lio.alg.learners.advantage import (
    GAE,
    Advantage,
    MonteCarlo,
    Returns,
    ReturnsBesideCritic,
    TDError,
)
from lio.alg.learners.learner import Learner
from lio.alg.learners.normalizers import Encoding, LargestReward, Statistics
from lio.alg.learners.policy import Policy
from lio.alg.learners.ppo import PPO
from lio.alg.nets.network import Net
from lio.env.game import GameSpec


class Parts:
    """Those of the plain policy gradient. Every other learner replaces some of them."""

    value_outputs = 1  # of a critic's default network
    reward_measure = LargestReward()  # for `alg.normalize_rewards`

    def __init__(self, settings: Any, spec: GameSpec) -> None:
        self.settings, self.spec = settings, spec

    def learner(self, policy: Policy, advantage: Advantage) -> Learner:
        return Learner(policy, advantage)

    def advantage(self, make_network: Callable[[], Net]) -> Advantage:
        return Returns()

    def critic(self, network: Net) -> TDError:
        """The advantage, for a method that needs TD errors."""
        return ReturnsBesideCritic(network)

    def game_critic(self, network: Net) -> TDError:
        """A second critic, for a method that needs the value of the game's rewards alone."""
        return GAE(network, epochs=1)

    def encoding(self) -> tuple[type[Encoding], GameSpec]:
        """For `alg.normalize_observations`: the encoding, and the spec that networks then see."""
        return Statistics, self.spec


class ActorCriticParts(Parts):
    def advantage(self, make_network: Callable[[], Net]) -> Advantage:
        return self.critic(make_network())

    def critic(self, network: Net) -> TDError:
        return TDError(network)


class PPOParts(ActorCriticParts):
    def learner(self, policy: Policy, advantage: Advantage) -> Learner:
        settings = self.settings
        return PPO(policy, advantage, settings.ppo_epochs, settings.standardize_advantages)

    def critic(self, network: Net) -> TDError:
        return GAE(network, self.settings.ppo_epochs)


class MonteCarloParts(ActorCriticParts):
    def learner(self, policy: Policy, advantage: Advantage) -> Learner:
        return MonteCarloLearner(policy, advantage, self.settings.standardize_advantages)

    def critic(self, network: Net) -> TDError:
        return MonteCarlo(network)
