"""How the givers know each actor's policy π: from its weights, or from a model of its play."""

from typing import Any

import tensorflow as tf

from lio.alg.core.hyper import Hyper
from lio.alg.core.optimizers import Adam
from lio.alg.core.tensors import Weights
from lio.alg.core.trajectory import Trajectory
from lio.alg.learners.minibatches import over_minibatches
from lio.alg.learners.policy import Policy
from lio.alg.meta.recipients import imitated
from lio.alg.wages.settings import WagesSettings


class Reading:
    def __init__(self, policy: Policy) -> None:
        self.policy = policy

    def init(self, seed: tf.Tensor) -> Any:
        return ()

    def outputs(self, state: Any, true_weights: Weights, played: Trajectory) -> tf.Tensor:
        """Return those of the policy, as `[replica, actor, episode, step, output]`."""
        return self.policy.network.over(true_weights, played)

    def fit(self, state: Any, played: Trajectory, hyper: Hyper) -> Any:
        return state


class Imitating(Reading):
    """All the givers see the same play, so one model of each actor serves them all."""

    def __init__(self, policy: Policy, settings: WagesSettings) -> None:
        super().__init__(policy.modelling(range(policy.network.n_agents)))
        self.sizes = settings.ppo_epochs, settings.minibatches

    def init(self, seed: tf.Tensor) -> Any:
        weights = self.policy.init(seed)
        return weights, Adam().init(weights)

    def outputs(self, state: Any, true_weights: Weights, played: Trajectory) -> tf.Tensor:
        return self.policy.network.over(state[0], played)

    def fit(self, state: Any, played: Trajectory, hyper: Hyper) -> Any:
        def learn(before: Any, part: Trajectory, _: Any) -> Any:
            return imitated(self.policy, before[0], before[1], part, hyper.lr_opponent)

        return over_minibatches(learn, state, played, (), *self.sizes)


def watching(policy: Policy, settings: WagesSettings) -> Reading:
    reads = settings.recipient_model == "true_weights"
    return Reading(policy) if reads else Imitating(policy, settings)
