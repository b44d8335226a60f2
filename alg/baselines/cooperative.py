"""Learners that are not selfish: `shared`, `central` and `ia`. Each plays a wrapped game."""

from typing import Any

import keras

from lio.alg.baselines.independent import Independent
from lio.alg.nets.models import default_model
from lio.alg.nets.network import Sizes
from lio.alg.settings import InequitySettings
from lio.env.game import Game
from lio.env.wrappers.joint import JointControl
from lio.env.wrappers.rewards import InequityPenalty, SummedReward


class SharedReward(Independent):
    @staticmethod
    def wrap(game: Game, settings: Any) -> Game:
        return SummedReward(game)


class Central(Independent):
    @staticmethod
    def wrap(game: Game, settings: Any) -> Game:
        return JointControl(game)


class InequityAversion(Independent):
    """Hughes et al. (2018). Policy and critic see all traces, after their first hidden layer."""

    Settings = InequitySettings

    @staticmethod
    def wrap(game: Game, settings: InequitySettings) -> Game:
        decay = settings.trace_decay * settings.gamma
        return InequityPenalty(game, settings.envy, settings.guilt, decay)

    def policy_model(self, sizes: Sizes) -> keras.Model:
        return self._model(sizes, sizes.actions)

    def value_model(self, sizes: Sizes) -> keras.Model:
        return self._model(sizes, 1)

    def _model(self, sizes: Sizes, outputs: int) -> keras.Model:
        widths = self.settings.policy_layers
        return default_model(self.settings, sizes, widths, outputs, sizes.agents, join_late=True)
