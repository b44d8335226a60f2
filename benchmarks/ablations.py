"""The shared learner without one of its mechanisms, where no setting turns that off."""

import lio  # noqa: F401, I001  (before TensorFlow)
import tensorflow as tf

from lio.alg import LIOAuto
from lio.alg.baselines.independent import Independent
from lio.alg.core.optimizers import PPOAdam
from lio.alg.learners.shared.critic import TimedCritic
from lio.alg.learners.shared.learner import SharedLearner


def with_critic(kind, method):
    sizes = method.settings.ppo_epochs, method.settings.minibatches, method.spec.max_steps
    return kind(method.value_network(), *sizes)


class NoUsualReward(Independent):
    class Critic(TimedCritic):
        def baselines(self, weights, played):
            return 0 * super().baselines(weights, played)

    def make_advantage(self):
        return with_critic(self.Critic, self)


class FixedScale(Independent):
    class Critic(TimedCritic):
        def observed(self, state, played, rewards, hyper):
            ones = state.value._replace(scale=tf.ones_like(state.value.scale))
            return super().observed(state._replace(value=ones), played, rewards, hyper)

    def make_advantage(self):
        return with_critic(self.Critic, self)


class Timeless(Independent):
    def value_model(self, sizes):
        return self._default_model(sizes, 1)


class BatchDeviation(Independent):
    class Learner(SharedLearner):
        def advantages(self, state, played, rewards, hyper):
            forgotten = state.optimizer._replace(deviation=0 * state.optimizer.deviation)
            return super().advantages(state._replace(optimizer=forgotten), played, rewards, hyper)

    def make_learner(self, policy, advantage):
        sizes = self.settings.ppo_epochs, self.settings.minibatches
        return self.Learner(policy, advantage, *sizes, standardizes=True)


class ShortMemory(Independent):
    def make_learner(self, policy, advantage):
        learner = super().make_learner(policy, advantage)
        learner.optimizer = PPOAdam()
        return learner


class TracedGiver(LIOAuto):
    def giver_advantages(self, game_critic, second, hyper):
        advantages = self.game_advantage.estimate(game_critic, second, second.reward, hyper)
        return (advantages - tf.reduce_mean(advantages, [2, 3], keepdims=True))[:, :, None]
