"""Continuous gifts (`pg_c`, `ac_c`): g = R·sigmoid(z), z ~ Normal(f(o, seen actions), 1)."""

from typing import Any, NamedTuple

import keras
import tensorflow as tf
import tensorflow_probability as tfp

from lio.alg.baselines.discrete_gifts import Gifts, GiftSettings, GiftWeights
from lio.alg.baselines.independent import State
from lio.alg.core.actor import Choice, Past
from lio.alg.core.hyper import Hyper
from lio.alg.core.recording import held_constant
from lio.alg.core.tensors import Weights
from lio.alg.core.trajectory import Steps, Trajectory
from lio.alg.learners.policy import Likelihood, Policy
from lio.alg.meta.funds import Funds
from lio.alg.meta.incentive import IncentiveFunction
from lio.alg.method import Metrics, Play
from lio.alg.nets.models import default_model
from lio.alg.nets.network import Network, Sizes
from lio.alg.pay import Fine
from lio.alg.settings import Layers
from lio.env.base_settings import Rate
from lio.env.game import GameSpec, View


class ContinuousGiftSettings(GiftSettings):
    constants = ()

    gift_cost: Rate = 1.0
    min_incentive: Fine = 0.0
    """The least that a gift can be. Below 0 it is a fine, which costs as much as a gift."""
    incentive_layers: Layers = (64, 16)
    """Hidden widths of the network that gives the gifts' means."""


class Both(NamedTuple):
    move: Weights
    gift: Weights


class GivingPolicy(Policy):
    """A policy whose likelihood includes the log-density of its gifts."""

    includes_gifts = True

    def __init__(self, moves: Policy, incentive: IncentiveFunction) -> None:
        super().__init__(moves.network, moves.distribution)
        self.incentive = incentive

    def init(self, seed: tf.Tensor) -> Both:
        return Both(self.network.init(seed), self.incentive.network.init(seed))

    def draw(self, weights: Both, steps: Steps) -> tuple[Any, tf.Tensor]:
        """The Normal over z, and z: [replica, giver, recipient, episode, step].

        z is a function of the recorded noise, so the update sees the z that was played.
        """
        normal = tfp.distributions.Normal(self.incentive.logits(weights.gift, steps), 1.0)
        noise = tf.transpose(steps.gift_noise, [0, 1, 4, 2, 3])
        return normal, held_constant(normal.quantile(noise))

    def likelihood(self, weights: Any, played: Trajectory, epsilon: tf.Tensor) -> Likelihood:
        move = super().likelihood(weights.move, played, epsilon)
        normal, z = self.draw(weights, played.steps)
        z = played.gift_draws if tf.is_tensor(played.gift_draws) else z
        # Through z: the transformed distribution's own log_prob is NaN from z ≈ 18.
        density = normal.log_prob(z) - tfp.bijectors.Sigmoid().forward_log_det_jacobian(z)
        gifts = tf.reduce_sum(density * self.incentive.payable(played.steps), axis=2)
        return move._replace(log_prob=move.log_prob + gifts)

    def penalty(self, weights: Any, played: Trajectory) -> tf.Tensor | float:
        gifts = self.incentive.penalty(weights.gift, played.steps)
        return super().penalty(weights.move, played) + (0.0 if gifts is None else gifts)

    def constrained(self, weights: Any) -> Any:
        gift = self.incentive.network.constrained(weights.gift)
        return Both(super().constrained(weights.move), gift)


class ContinuousGifts(Gifts):
    Settings = ContinuousGiftSettings
    settings: ContinuousGiftSettings
    policy: GivingPolicy
    samples_gifts = True

    def __init__(self, settings: ContinuousGiftSettings, spec: GameSpec) -> None:
        super().__init__(settings, spec)
        network = Network("incentive", self.incentive_model, spec)
        self.incentive = IncentiveFunction(network, settings.reach(spec))
        self.policy = GivingPolicy(self.policy, self.incentive)

    def update(
        self, state: State, first: Trajectory, play: Play, hyper: Hyper
    ) -> tuple[State, Metrics]:
        # PPO's later epochs have other weights, from which the noise would draw other gifts.
        _, z = self.policy.draw(state.policy, first.steps)
        return super().update(state, first._replace(gift_draws=z), play, hyper)

    def weights(self, state: State, hyper: Hyper) -> GiftWeights:
        return super().weights(state, hyper)._replace(min_incentive=hyper.min_incentive)

    def act(self, weights: GiftWeights, view: View, past: Past, noise: Any, epsilon: Any) -> Choice:
        return self.policy.act(weights.policy.move, view, past, noise, epsilon)

    def give(self, weights: GiftWeights, steps: Steps, spent: tf.Tensor) -> tf.Tensor:
        _, z = self.policy.draw(weights.policy, steps)
        least, most = Funds().bounds(weights.min_incentive, weights.max_incentive, steps)
        return (least + (most - least) * tf.sigmoid(z)) * self.incentive.payable(steps)

    def models(self, state: State, agent: int) -> dict[str, keras.Model]:
        policy = self.policy.network.exported(state.policy.move, agent)
        return {"policy": policy, **self.incentive.models(state.policy.gift, agent)}

    def incentive_model(self, sizes: Sizes) -> keras.Model:
        widths = self.settings.incentive_layers
        return default_model(self.settings, sizes, widths, sizes.agents, sizes.seen_actions, False)
