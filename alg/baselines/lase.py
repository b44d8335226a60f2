"""LASE: an agent shares its reward with those who did better by it than it expected of them.

It follows the authors' code from before publication, so it may differ from their paper.
"""

from typing import Any, NamedTuple

import tensorflow as tf

from lio.alg import choose
from lio.alg.baselines.empathy import Empathy, EmpathyState
from lio.alg.baselines.exchange import shared_out
from lio.alg.baselines.independent import Independent
from lio.alg.core.hyper import Hyper
from lio.alg.core.measures import transfers
from lio.alg.core.tensors import masked_mean
from lio.alg.core.trajectory import Trajectory
from lio.alg.method import Metrics, Play
from lio.alg.rival_settings import LaseSettings
from lio.env.game import GameSpec
from lio.env.wrappers.base import refuse_continuous


class State(NamedTuple):
    policy: Any
    critic: Any
    optimizer: Any
    empathy: EmpathyState


class LASE(Independent):
    Settings = LaseSettings

    def __init__(self, settings: LaseSettings, spec: GameSpec) -> None:
        refuse_continuous(spec, "LASE weighs every action that another agent could have taken")
        super().__init__(settings, spec)
        self.reach, self.empathy = choose.reach(settings, spec), Empathy(settings, spec)

    def init(self, seed: tf.Tensor) -> Any:
        return State(*self.learner.init(seed), self.empathy.init(seed))

    def update(
        self, state: Any, first: Trajectory, play: Play, hyper: Hyper
    ) -> tuple[Any, Metrics]:
        shares = self.shares(state.empathy, first)
        shared = first._replace(reward=shared_out(first.reward, shares))
        state, _ = super().update(state, shared, play, hyper)
        state = state._replace(empathy=self.empathy.fit(state.empathy, first, hyper))
        return state, {"share": masked_mean(tf.reduce_sum(shares, axis=2), first.acted)}

    def diagnose(self, state: Any, played: Trajectory, hyper: Hyper) -> Metrics:
        passed = self.shares(state.empathy, played) * played.reward[:, :, None]
        return super().diagnose(state, played, hyper) | transfers(passed)

    def shares(self, state: EmpathyState, played: Trajectory) -> tf.Tensor:
        """Return wᵢⱼ, as `[replica, giver, recipient, episode, step]`."""
        values = self.empathy.values_of_actions(state.weights.judging, played)
        expected = self.empathy.expected_policies(state.weights, played)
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
