"""Discrete gifts (`pg_d`, `ac_d`): giving is one more thing that an action does."""

from typing import Any, ClassVar, NamedTuple

import numpy as np
import tensorflow as tf

from lio.alg.baselines.independent import Independent, State
from lio.alg.core.actor import Choice, Past
from lio.alg.core.hyper import Hyper
from lio.alg.core.tensors import along
from lio.alg.core.trajectory import Steps, given
from lio.alg.learners.settings import LearnerName
from lio.alg.pay import GiverSettings
from lio.env.base_settings import Rate
from lio.env.game import Game, View
from lio.env.wrappers.gifts import GiftActions, gift_bits


class GiftSettings(GiverSettings):
    constants: ClassVar[tuple[str, ...]] = ("max_incentive",)

    learner: LearnerName = "policy_gradient"
    gift_cost: Rate = 1e-4
    """The share of a gift that its giver pays."""


class GiftWeights(NamedTuple):
    policy: Any
    gift_cost: tf.Tensor  # [replica], as are the rest
    max_incentive: tf.Tensor
    min_incentive: tf.Tensor


class Gifts(Independent):
    """Learners that receive gifts in full, and are charged a share of what they give."""

    Settings = GiftSettings
    settings: GiftSettings

    def weights(self, state: State, hyper: Hyper) -> GiftWeights:
        return GiftWeights(state.policy, hyper.gift_cost, hyper.max_incentive, 0 * hyper.gift_cost)

    def act(self, weights: GiftWeights, view: View, past: Past, noise: Any, epsilon: Any) -> Choice:
        return self.policy.act(weights.policy, view, past, noise, epsilon)

    def charge(self, weights: GiftWeights, steps: Steps, incentives: tf.Tensor) -> tf.Tensor:
        return along(weights.gift_cost, steps.acted) * given(incentives)


class DiscreteGifts(Gifts):
    pays_by_rule = True  # a gift is a part of the action

    @staticmethod
    def wrap(game: Game, settings: GiftSettings) -> Game:
        return GiftActions(game, settings.reach(game.spec).graph)

    def give(self, weights: GiftWeights, steps: Steps, spent: tf.Tensor) -> tf.Tensor:
        reach = self.settings.reach(self.spec)
        moves = np.array(self.spec.n_actions) // 2 ** reach.graph.sum(axis=1)
        subset = steps.action // moves[:, None, None]
        chosen = tf.bitwise.bitwise_and(subset[:, :, None], gift_bits(reach.graph)[..., None, None])
        gifts = tf.where(chosen > 0, reach.linked(steps) * steps.acted[:, :, None], 0)
        return along(weights.max_incentive, gifts) * gifts
