"""The rule that DRIVE's program uses on Harvest: MATE's, with a token that follows the rewards."""

from typing import Any, NamedTuple

import tensorflow as tf

from lio.alg.baselines.drive import DriveSettings, mean_so_far
from lio.alg.baselines.mate import acknowledged
from lio.alg.baselines.messages import Messaging
from lio.alg.baselines.paying import PayWeights
from lio.alg.core.hyper import Hyper
from lio.alg.core.noise import WEIGHTS, Stream
from lio.alg.core.tensors import along, masked_mean
from lio.alg.core.trajectory import Steps, Trajectory
from lio.alg.method import Metrics, Play


class State(NamedTuple):
    policy: Any
    critic: Any
    optimizer: Any
    token: tf.Tensor  # [replica, agent]


class DRIVETokens(Messaging):
    Settings = DriveSettings

    def init(self, seed: tf.Tensor) -> Any:
        noise = Stream(seed, tf.zeros_like(seed), WEIGHTS).uniform(1, 1, self.spec.n_agents)
        return State(*self.learner.init(seed), token=noise[0, :, 0])

    def rule(self, state: Any) -> Any:
        return super().rule(state) | {"token": state.token}

    def pay(self, weights: PayWeights, steps: Steps) -> tf.Tensor:
        surplus = self.surplus(weights, steps)
        token = along(weights.rule["token"], surplus)
        return acknowledged(surplus, self.requests(surplus, steps), token, refusal=-1)

    def update(
        self, state: Any, first: Trajectory, play: Play, hyper: Hyper
    ) -> tuple[Any, Metrics]:
        state, metrics = super().update(state, first, play, hyper)
        usual = mean_so_far(tf.abs(first.turns.by_decision(first.reward)), first.acted)
        has_neighbours = tf.reduce_max(self.reach.linked(first.steps), axis=2)
        return state._replace(token=masked_mean(usual * has_neighbours, first.acted)), metrics
