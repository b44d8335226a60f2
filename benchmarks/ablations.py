"""The shared learner without one of its mechanisms, where no setting turns that off."""

from unittest import mock

import tensorflow as tf

from lio.alg import LIOAuto
from lio.alg.baselines.independent import Independent
from lio.alg.core.optimizers import PPOAdam
from lio.alg.learners.shared.critic import TimedCritic
from lio.alg.learners.shared.learner import SharedLearner


def with_critic(kind, method):
    sizes = method.settings.ppo_epochs, method.settings.minibatches, method.spec.max_steps
    return kind(method.value_network(), *sizes)


def with_learner(kind, method, policy, advantage):
    sizes = method.settings.ppo_epochs, method.settings.minibatches
    return kind(policy, advantage, *sizes, standardizes=True)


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
        return with_learner(self.Learner, self, policy, advantage)


class ShortMemory(Independent):
    def make_learner(self, policy, advantage):
        learner = super().make_learner(policy, advantage)
        learner.optimizer = PPOAdam()
        return learner


class Undamped(Independent):
    class Learner(SharedLearner):
        def advantages(self, state, played, rewards, hyper):
            with mock.patch("lio.alg.learners.shared.learner._REMAINDER_SHARE", 0.0):
                return super().advantages(state, played, rewards, hyper)

    def make_learner(self, policy, advantage):
        return with_learner(self.Learner, self, policy, advantage)


class TracedGiver(LIOAuto):
    def giver_advantages(self, game_critic, second, hyper):
        advantages = self.game_advantage.estimate(game_critic, second, second.reward, hyper)
        return (advantages - tf.reduce_mean(advantages, [2, 3], keepdims=True))[:, :, None]
