"""The table of ablations in docs/learner.md. From the project's root:

python -m experiments.ablations [MECHANISM ...]
"""

import functools
import sys
from unittest import mock

import numpy as np
import tensorflow as tf

from lio.alg import LIOAuto
from lio.alg.baselines.independent import Independent
from lio.alg.core.optimizers import PPOAdam
from lio.alg.learners.shared.critic import TimedCritic
from lio.alg.learners.shared.learner import SharedLearner
from lio.compute import runtime
from lio.config.settings import RunSettings
from tests.rare_and_late import Gamble, Planting
from tests.variations import Varied, trainer

SEEDS = list(range(1000, 1010))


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


def case(iterations, method="no_incentives", kind=Varied, **changes):
    """A change with `__` in its name needs a program of its own. The rest are floats."""
    return {"iterations": iterations, "method": method, "kind": kind, **changes}


def subclass(kind):
    return {"alg__factory": f"experiments.ablations:{kind.__name__}"}


LONG, ROOM = {"env__max_steps": 100}, {"env__game": "room"}
WEATHER, OUTLIER = case(1000, **LONG, weather=10), case(1000, jackpot=-1e6)
LOTTERY = case(1000, kind=Gamble, lottery=1, loss=20_000, chance=2.5e-4)
PLANTING = case(300, "summed_reward", Planting)
# For each mechanism: a game, and the change that takes the mechanism away.
ABLATIONS = {
    "normalised observations": (
        case(200, "summed_reward", **ROOM, observation_offset=100),
        {"alg__normalize_observations": False},
    ),
    "random biases": (case(100, observation_factor=0), {"alg__weight_init": "glorot"}),
    "the unit of reward": (case(200, factor=1e-6), {"alg__normalize_rewards": False}),
    "usual·H": (case(200, offset=-1e4), subclass(NoUsualReward)),
    "f₁": (WEATHER, subclass(Timeless)),
    "the critic's scale": (WEATHER, subclass(FixedScale)),
    "λ": (WEATHER | {"weather": 40}, {"gae_lambda": 1}),
    "epochs and minibatches": (
        WEATHER | {"iterations": 200},
        {"alg__ppo_epochs": 1, "alg__minibatches": 1},
    ),
    "a long horizon": (PLANTING, {"gamma": 0.97}),
    "some discount": (case(500, **ROOM), {"gamma": 1}),
    "more discount in long episodes": (case(200, env__max_steps=600, weather=3), {"gamma": 1}),
    "the clip": (OUTLIER, {"outlier_limit": 1e30}),
    "the agreement": (OUTLIER, {"least_agreement": 1e-9}),
    "σ of the remainders": (OUTLIER, subclass(Undamped)),
    "the rare remainder": (LOTTERY, {"least_agreement": 1}),
    "the warm-up": (LOTTERY, {"warmup_iterations": 1}),
    "Adam's long memory": (LOTTERY, subclass(ShortMemory)),
    "a running σ": (
        case(1000, kind=Gamble, lottery=1, gain=1.1, loss=12, chance=0.1),
        subclass(BatchDeviation),
    ),
    "the late remainder": (PLANTING | {"shows_trees": 0}, {"least_agreement": 1}),
    "the barrier": (case(500, **ROOM), {"barrier_weight": 0}),
    "the entropy bonus": (case(1000, **ROOM, paid_at_end=1), {"entropy_coeff": 0}),
    "the floor under σ": (case(1000, **ROOM, paid_at_end=1), {"deviation_floor": 0}),
    "the giver's λ": (case(300, "lio_auto", Planting, shows_trees=0), subclass(TracedGiver)),
}


@functools.cache
def program(method, kind, **settings):
    return trainer(f"ipd/{method}", SEEDS, kind, **settings)


@functools.cache
def collective_returns(iterations, method, kind, **changes):
    settings = {key: changes.pop(key) for key in list(changes) if "__" in key}
    return program(method, kind, **settings)(iterations, **changes)[1].sum(axis=1)


if __name__ == "__main__":
    runtime.start(RunSettings())
    for name in sys.argv[1:] or ABLATIONS:
        game, without = ABLATIONS[name]
        both = [np.mean(collective_returns(**game | x)) for x in ({}, without)]
        print(f"{name}: a mean of {both[0]:.2f} with it, and {both[1]:.2f} without", flush=True)
