"""The learner of MATE's and DRIVE's experiments, whose critic learns before its policy."""

from typing import Any

import tensorflow as tf

from lio.alg.core.hyper import Hyper
from lio.alg.core.optimizers import Adam
from lio.alg.core.trajectory import Trajectory
from lio.alg.learners.adam import AdamLearner
from lio.alg.learners.advantage import GAE, Advantage, Critic, TDError
from lio.alg.learners.learner import Learner
from lio.alg.learners.plain import ActorCriticParts
from lio.alg.learners.policy import Policy
from lio.alg.learners.settings import AdamSettings, CriticSettings, Positive
from lio.alg.nets.network import Net
from lio.alg.settings import Activation, Episodes, Layers, WeightInit
from lio.env.base_settings import Probability, Rate


class MonteCarloSettings(AdamSettings, CriticSettings):
    epsilon_start: Probability = 0.0
    epsilon_end: Probability = 0.0
    episodes_per_update: Episodes = 10
    policy_layers: Layers = (64, 64)
    hidden_activation: Activation = "elu"
    weight_init: WeightInit = "fan_in"
    lr_actor: Rate = 1e-3
    lr_critic: Rate = 1e-3
    max_grad_norm: Positive = 1.0
    entropy_coeff: Rate = 0.0


class MonteCarlo(GAE):
    """Aₜ = Gₜ − V(oₜ). It is GAE with λ = 1, but G stops even at a time limit."""

    optimizer = Adam()

    def estimate(self, state: Critic, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        values = tf.stop_gradient(self.values(state.value, played))[..., :-1]
        returns = Advantage().estimate((), played, rewards, hyper)
        return returns - played.turns.by_decision(values * played.acted)

    def one_step(self, state: Critic, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        """As in MATE's program, it counts V(o′) even after a true end."""
        endless = played._replace(terminated=tf.zeros_like(played.terminated))
        return super().one_step(state, endless, rewards, hyper)


class MonteCarloLearner(AdamLearner):
    def advantages(self, state: Any, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        # `step` makes the same fit again, and keeps it.
        critic = self.advantage.fit(state.critic, played, rewards, hyper)
        return super().advantages(state._replace(critic=critic), played, rewards, hyper)


class MonteCarloParts(ActorCriticParts):
    Settings = MonteCarloSettings

    def learner(self, policy: Policy, advantage: Advantage) -> Learner:
        return MonteCarloLearner(policy, advantage, self.settings.standardize_advantages)

    def critic(self, network: Net) -> TDError:
        return MonteCarlo(network, epochs=1)
