"""The paper's two learners, as the parts that they are made of. Other learners replace some."""

from collections.abc import Callable
from typing import Any, ClassVar

from lio.alg.learners.advantage import GAE, Advantage, ReturnsBesideCritic, TDError
from lio.alg.learners.learner import Learner
from lio.alg.learners.normalizers import Encoding, LargestReward, Statistics
from lio.alg.learners.policy import Policy
from lio.alg.learners.settings import LearnerSettings, TargetSettings
from lio.alg.nets.network import Net
from lio.alg.registry import LEARNERS, loaded
from lio.alg.settings import MethodSettings
from lio.env.game import GameSpec


class PlainSettings(LearnerSettings):
    """It brings no values, because its authors set theirs game by game."""


class ActorCriticSettings(TargetSettings):
    """Nor does this one."""


class Parts:
    """Those of the plain policy gradient."""

    Settings: ClassVar[type[LearnerSettings]] = PlainSettings
    value_outputs = 1  # of a critic's default network
    reward_measure = LargestReward()  # for `alg.normalize_rewards`

    def __init__(self, settings: Any, spec: GameSpec) -> None:
        self.settings, self.spec = settings, spec

    def learner(self, policy: Policy, advantage: Advantage) -> Learner:
        return Learner(policy, advantage)

    def advantage(self, make_network: Callable[[], Net]) -> Advantage:
        return Advantage()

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
    Settings: ClassVar[type[LearnerSettings]] = ActorCriticSettings

    def advantage(self, make_network: Callable[[], Net]) -> Advantage:
        return self.critic(make_network())

    def critic(self, network: Net) -> TDError:
        return TDError(network)


def parts_of(settings: MethodSettings, spec: GameSpec) -> Parts:
    """Those of `alg.learner`. A method without that key gets the plain normalisers."""
    parts: Parts = loaded(LEARNERS[getattr(settings, "learner", "policy_gradient")])(settings, spec)
    return parts
