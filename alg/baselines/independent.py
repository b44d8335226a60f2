"""Independent learners, and the two controls that differ from them only in what they want."""

from typing import Any

import tensorflow as tf

from lio.alg.core.actor import Choice, Past
from lio.alg.core.hyper import Hyper
from lio.alg.core.trajectory import Trajectory
from lio.alg.learners.learner import LearnerState
from lio.alg.learning_method import LearningMethod
from lio.alg.method import Metrics, Play
from lio.env.game import Game, View
from lio.env.wrappers.joint import JointControl

State = LearnerState


class Independent(LearningMethod):
    """An iteration is one rollout and one learning step."""

    def init(self, seed: tf.Tensor) -> State:
        return self.learner.init(seed)

    def update(
        self, state: State, first: Trajectory, play: Play, hyper: Hyper
    ) -> tuple[State, Metrics]:
        # The pay is worked out again, in the units that this batch has set.
        first = first.with_pay(self.transfers(self.weights(state, hyper), first.steps))
        rewards = self.rewards(first, hyper)
        advantages = self.advantages(state, first, rewards, hyper)
        return self.learner.step(state, first, rewards, hyper, advantages), {}

    def rewards(self, played: Trajectory, hyper: Hyper) -> tf.Tensor:
        """What agents want, as `[replica, agent, episode, step]`. Selfish ones want payoffs."""
        return played.payoffs

    def advantages(self, state: State, played: Trajectory, rewards: tf.Tensor, hyper: Hyper) -> Any:
        """The weight of each log-probability, in the shape of `rewards`."""
        return self.learner.advantages(state, played, rewards, hyper)

    def diagnose(self, state: State, played: Trajectory, hyper: Hyper) -> Metrics:
        return self.learner.diagnose(state, played)

    def weights(self, state: State, hyper: Hyper) -> Any:
        return state.policy

    def act(self, weights: Any, view: View, past: Past, noise: Any, epsilon: Any) -> Choice:
        return self.policy.act(weights, view, past, noise, epsilon)


class Central(Independent):
    """One learner of the joint action."""

    @staticmethod
    def wrap(game: Game, settings: Any) -> Game:
        return JointControl(game)


class SummedReward(Independent):
    """Every agent wants what the whole group gets."""

    def rewards(self, played: Trajectory, hyper: Hyper) -> tf.Tensor:
        summed = tf.reduce_sum(played.payoffs, axis=1, keepdims=True)
        return tf.broadcast_to(summed, played.reward.shape)
