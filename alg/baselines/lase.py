"""LASE: an agent shares its reward with those who did better by it than it expected of them.

It follows the authors' code from before publication, so it may differ from their paper.
"""

from typing import Annotated, Any, NamedTuple

import tensorflow as tf
from pydantic import Field

from lio.alg.baselines.empathy import Empathy, EmpathyState
from lio.alg.baselines.exchange import Sharing
from lio.alg.baselines.paying import PayWeights
from lio.alg.core.hyper import Hyper
from lio.alg.core.tensors import masked_mean
from lio.alg.core.trajectory import Trajectory
from lio.alg.method import Metrics, Play
from lio.alg.pay import PaySettings
from lio.alg.settings import LearningSize
from lio.env.base_settings import Count, Probability, Rate
from lio.env.game import GameSpec
from lio.env.wrappers.base import refuse_continuous


class LaseSettings(PaySettings):
    by_learner = {"shared": {"lr_q": 5e-4}}

    empathy_units: Annotated[Count, Field(le=1024)] = 32
    """The width of the networks with which an agent judges the others."""
    q_gamma: Probability = 0.99
    """The discount of Q, the value of a joint action."""
    lr_q: Rate = 5e-5
    """Adam's rate for Q and for the selfish policy."""
    lr_imagination: Rate = 3e-5
    """Adam's rate for the imagined views."""

    def learning_size(self, n_agents: int, max_steps: int) -> LearningSize:
        """Q is evaluated for about ten actions at once, and a view is as large as a few layers."""
        episodes, units, _ = super().learning_size(n_agents, max_steps)
        return LearningSize(2 * episodes, units + 10 * (self.empathy_units + 5 * n_agents))


class State(NamedTuple):
    policy: Any
    critic: Any
    optimizer: Any
    empathy: EmpathyState


class LASE(Sharing):
    Settings = LaseSettings

    def __init__(self, settings: LaseSettings, spec: GameSpec) -> None:
        refuse_continuous(spec, "LASE weighs every action that another agent could have taken")
        super().__init__(settings, spec)
        self.empathy = Empathy(settings, settings.empathy_units, spec)

    def init(self, seed: tf.Tensor) -> Any:
        return State(*self.learner.init(seed), self.empathy.init(seed))

    def update(
        self, state: Any, first: Trajectory, play: Play, hyper: Hyper
    ) -> tuple[Any, Metrics]:
        state, metrics = super().update(state, first, play, hyper)
        return state._replace(empathy=self.empathy.fit(state.empathy, first, hyper)), metrics

    def diagnose(self, state: Any, played: Trajectory, hyper: Hyper) -> Metrics:
        summed = tf.reduce_sum(self.shares(self.weights(state, hyper), played), axis=2)
        return super().diagnose(state, played, hyper) | {"share": masked_mean(summed, played.acted)}

    def rule(self, state: Any) -> Any:
        return state.empathy.weights

    def shares(self, weights: PayWeights, played: Trajectory) -> tf.Tensor:
        values = self.empathy.values_of_actions(weights.rule.judging, played)
        expected = self.empathy.expected_policies(weights.rule, played)
        action = tf.transpose(played.action, [1, 0, 2, 3])[:, :, None]
        legal = tf.transpose(played.legal, [1, 0, 2, 3, 4])[:, :, None]
        each = gratitude(values, action, expected, legal)  # with the recipient's axis first
        each = tf.transpose(each, [1, 2, 0, 3, 4]) / (self.spec.n_agents - 1)
        return each * self.reach.payable(played.steps)


def gratitude(values: tf.Tensor, action: tf.Tensor, expected: tf.Tensor, legal: tf.Tensor) -> Any:
    """max(0, q(aⱼ) − Σ_b μ(b)·q(b)) / (max q − min q), and 0 where all the values are equal.

    `action` is aⱼ. The others are q, μ and j's legal actions, and have one more axis, for b.
    """
    highest = tf.reduce_max(tf.where(legal, values, values.dtype.min), axis=-1, keepdims=True)
    lowest = tf.reduce_min(tf.where(legal, values, values.dtype.max), axis=-1, keepdims=True)
    ranked = tf.math.divide_no_nan(values - lowest, highest - lowest)
    taken = tf.one_hot(action, values.shape[-1], dtype=values.dtype)
    return tf.nn.relu(tf.reduce_sum((taken - expected) * ranked, axis=-1))
