"""An incentive designer (Yang et al., 2022): LIO, with one giver who stands outside the game.

The giver axis has size 1 while it learns. The game never sees what the designer pays.
"""

from dataclasses import replace
from typing import Any, Self

import keras
import numpy as np
import tensorflow as tf
from pydantic import model_validator

from lio.alg.core.actor import Actor
from lio.alg.core.hyper import Hyper
from lio.alg.core.trajectory import Steps, Trajectory, action_features
from lio.alg.learners.advantage import Advantage
from lio.alg.lio import LIO, PlayWeights, State
from lio.alg.meta import gradients
from lio.alg.meta.incentive import IncentiveFunction
from lio.alg.meta.settings import LIOSettings
from lio.alg.method import Metrics
from lio.alg.nets.models import default_model
from lio.alg.nets.network import Network, Sizes
from lio.alg.pay import Reach
from lio.env.game import Game, GameSpec
from lio.env.wrappers.joint import WithWholeState


class DesignerSettings(LIOSettings):
    @model_validator(mode="after")
    def _stands_outside(self) -> Self:
        if (
            self.givers is not None
            or self.may_pay is not None
            or self.cost == "chain_rule"
            or self.recipient_model != "true_weights"
            or self.funds != "unlimited"
        ):
            raise ValueError(
                "the designer is no agent: it takes no alg.givers, alg.may_pay, alg.funds, chain "
                "rule or opponent models"
            )
        return self


class _SeeingAll(IncentiveFunction):
    def seen_by_each(self, steps: Steps) -> tf.Tensor:
        n_agents = self.reach.graph.size
        size = self.network.model.inputs[1].shape[-1] // n_agents
        each = action_features(steps.seen_action, size, steps.acted.dtype)
        return tf.concat(tf.split(each, n_agents, axis=1), axis=-1)

    def payable(self, steps: Steps) -> tf.Tensor:
        return steps.acted[:, None]


class Designer(LIO):
    Settings = DesignerSettings
    needs_results = pays_from_whole_state = True
    give = Actor.give
    never_calls = {"give": "incentives_on"}

    @staticmethod
    def wrap(game: Game, settings: Any) -> Game:
        return WithWholeState(game)

    def __init__(self, settings: DesignerSettings, spec: GameSpec) -> None:
        super().__init__(settings, spec)
        alone = replace(spec, observation_shapes=[spec.whole_shape or ()], n_actions=[1])
        network = Network("designer", self.incentive_model, alone)
        self.incentive = _SeeingAll(network, Reach(np.ones((1, spec.n_agents), bool)))
        self.passes = gradients.all_at_once(self.incentive.reach.graph)

    def incentives_on(self, played: Trajectory, agents: PlayWeights) -> tf.Tensor:
        return LIO.give(self, agents, self.givers_steps(played), None)

    def pay(self, weights: PlayWeights, steps: Steps) -> tf.Tensor:
        paid = self.incentives_on(steps.results, weights)
        return tf.eye(self.spec.n_agents, dtype=paid.dtype)[:, :, None, None] * paid

    def givers_steps(self, played: Trajectory) -> Steps:
        return played.steps._replace(observation=played.whole[:, :, :, :-1])

    def giver_advantages(self, critic: Any, second: Trajectory, hyper: Hyper) -> tf.Tensor:
        """The collective return from each recipient's action on."""
        collective = tf.reduce_sum(second.reward, axis=1, keepdims=True)
        returns = self.centred(Advantage())
        return returns.estimate((), second, collective, hyper)[:, None]

    def incentive_cost(self, incentives: tf.Tensor, played: Trajectory, hyper: Hyper) -> tf.Tensor:
        by_recipient = super().incentive_cost(incentives[:, 0, :, None], played, hyper)
        return tf.reduce_sum(by_recipient, axis=1, keepdims=True)

    def diagnose(self, state: State, played: Trajectory, hyper: Hyper) -> Metrics:
        paid = tf.reduce_sum(played.incentives, axis=1, keepdims=True)
        figures = super().diagnose(state, played._replace(incentives=paid), hyper)
        return figures | {
            "designer_paid": tf.reduce_mean(tf.reduce_sum(paid, axis=[1, 4]), axis=-1)
        }

    def models(self, state: State, agent: int) -> dict[str, keras.Model]:
        return {"policy": self.policy.network.exported(state.policy, agent)}

    def incentive_model(self, sizes: Sizes) -> keras.Model:
        """[the whole state, everyone's seen actions] → a logit per agent"""
        n, widths = self.spec.n_agents, self.settings.incentive_layers
        return default_model(self.settings, sizes, widths, n, n * max(self.spec.seen_sizes), False)
