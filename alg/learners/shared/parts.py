"""The shared learner, put together."""

from dataclasses import replace

from lio.alg.learners.advantage import Advantage, TDError
from lio.alg.learners.learner import Learner
from lio.alg.learners.normalizers import Encoding
from lio.alg.learners.plain import ActorCriticParts
from lio.alg.learners.policy import Policy
from lio.alg.learners.shared.critic import TimedCritic
from lio.alg.learners.shared.learner import SharedLearner
from lio.alg.learners.shared.observations import Colours, Deviations
from lio.alg.learners.shared.rewards import TypicalReward
from lio.alg.learners.shared.settings import SharedSettings
from lio.alg.nets.network import Net
from lio.alg.nets.one_hot import MAX_CHANNELS
from lio.env.game import GameSpec


class SharedParts(ActorCriticParts):
    Settings = SharedSettings
    value_outputs = 2
    reward_measure = TypicalReward()

    def learner(self, policy: Policy, advantage: Advantage) -> Learner:
        sizes = self.settings.ppo_epochs, self.settings.minibatches
        return SharedLearner(policy, advantage, *sizes, self.settings.standardize_advantages)

    def critic(self, network: Net) -> TDError:
        sizes = self.settings.ppo_epochs, self.settings.minibatches
        return TimedCritic(network, *sizes, self.spec.max_steps)

    def game_critic(self, network: Net) -> TDError:
        return self.critic(network)

    def encoding(self) -> tuple[type[Encoding], GameSpec]:
        palette = self.spec.palette
        if palette is None or len(palette) > MAX_CHANNELS:
            return Deviations, self.spec
        shapes = [(*shape[:-1], len(palette)) for shape in self.spec.observation_shapes]
        return Colours, replace(self.spec, observation_shapes=shapes)
