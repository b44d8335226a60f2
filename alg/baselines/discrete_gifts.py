"""Discrete gifts (`pg_d`, `ac_d`): giving is one more thing that an action does."""

import tensorflow as tf

from lio.alg.baselines.independent import Independent
from lio.alg.core.hyper import Hyper
from lio.alg.core.tensors import along
from lio.alg.core.trajectory import Trajectory, given, received
from lio.alg.settings import GiftSettings
from lio.env.game import Game
from lio.env.wrappers.gifts import GiftActions


class Gifts(Independent):
    """Learners that receive gifts in full, and pay a share of what they give."""

    Settings = GiftSettings

    def rewards(self, played: Trajectory, hyper: Hyper) -> tf.Tensor:
        gifts = played.real.incentives
        return (
            played.reward + received(gifts) - along(hyper.gift_cost, played.reward) * given(gifts)
        )


class DiscreteGifts(Gifts):
    @staticmethod
    def wrap(game: Game, settings: GiftSettings) -> Game:
        graph = settings.graph(game.spec.n_agents)
        return GiftActions(game, graph, settings.max_incentive, settings.neighbours_only)
