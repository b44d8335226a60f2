"""LIO with exact values, on a 2×2 matrix game that is repeated for ever.

θᵢ is the probability of action 0, and giver i pays ηᵢ = (for action 0, for action 1).
"""

from typing import Annotated, Any, NamedTuple, Self

import tensorflow as tf
from pydantic import Field, model_validator

from lio.alg.core.actor import Choice, Past
from lio.alg.core.hyper import Hyper
from lio.alg.core.noise import WEIGHTS, Stream
from lio.alg.core.recording import report_gradient
from lio.alg.core.tensors import along
from lio.alg.core.trajectory import Steps, Trajectory
from lio.alg.learners.categorical import choose_from
from lio.alg.method import Method, Metrics, Play
from lio.alg.settings import MethodSettings
from lio.env.base_settings import Probability, Rate
from lio.env.game import GameSpec, View
from lio.errors import InputError


class ExactSettings(MethodSettings):
    gamma: Annotated[Probability, Field(lt=1)] = 0.99
    """γ, the discount."""
    lr_actor: Rate = 1e-4
    """α, the step on the probability of cooperating."""
    lr_incentive: Rate = 1e-2
    """β, the step on the incentives."""
    max_incentive: Rate = 3.0
    """R, the largest incentive."""

    def unused(self) -> dict[str, str]:
        return super().unused() | dict.fromkeys(["epsilon_start", "epsilon_end"], "on exact values")

    @model_validator(mode="after")
    def _learns_from_no_episodes(self) -> Self:
        if (
            self.seats
            or self.normalize_observations
            or self.normalize_rewards
            or self.reward_scale != 1
        ):
            raise ValueError("exact_lio takes no alg.seats, alg.reward_scale or normalisation")
        return self


class State(NamedTuple):
    policy: tf.Tensor  # θ, [replica, agent]
    incentive: tf.Tensor  # η, [replica, giver, the other's action]


class ExactLIO(Method):
    Settings = ExactSettings

    def __init__(self, settings: ExactSettings, spec: GameSpec) -> None:
        super().__init__(settings, spec)
        if spec.payoffs is None or spec.payoffs.shape != (2, 2, 2):
            raise InputError("exact LIO needs a matrix game of two agents with two actions each")
        self.payoffs = tf.constant(spec.payoffs)

    def values(self, state: State, hyper: Hyper) -> tf.Tensor:
        """Vᵢ = Σ p(outcome)·(reward + incentive received) / (1 − γ), as [replica, agent]."""
        chances = tf.stack([state.policy, 1 - state.policy], axis=-1)
        rewards = tf.einsum(
            "ra,rb,abi->ri", chances[:, 0], chances[:, 1], tf.cast(self.payoffs, chances.dtype)
        )
        received = tf.reduce_sum(chances * state.incentive[:, ::-1], axis=-1)
        return (rewards + received) / (1 - hyper.gamma[:, None])

    def step(self, state: State, hyper: Hyper) -> State:
        """One iteration, before θ and η are clipped to their ranges."""
        with tf.GradientTape(persistent=True) as tape:
            tape.watch(state.incentive)
            with tf.GradientTape(persistent=True) as inner_tape:
                inner_tape.watch(state.policy)
                values = tf.unstack(self.values(state, hyper), axis=1)
            prime = state.policy + hyper.lr_actor[:, None] * _own(inner_tape, values, state.policy)
            unpaid = State(prime, tf.zeros_like(state.incentive))
            returns = tf.unstack(self.values(unpaid, hyper), axis=1)
        gradient = _own(tape, returns, state.incentive)
        report_gradient(tf.stack(returns, axis=1), state.incentive, gradient)
        return State(prime, state.incentive + along(hyper.lr_incentive, gradient) * gradient)

    def update(
        self, state: State, first: Trajectory, play: Play, hyper: Hyper
    ) -> tuple[State, Metrics]:
        policy, incentive = self.step(state, hyper)
        most = along(hyper.max_incentive, incentive)
        return State(tf.clip_by_value(policy, 0, 1), tf.clip_by_value(incentive, 0, most)), {}

    def init(self, seed: tf.Tensor) -> State:
        policy = Stream(seed, tf.zeros_like(seed), WEIGHTS).uniform(1, 1, 2)[0, :, 0]
        return State(policy, tf.zeros([seed.shape[0], 2, 2]))

    def weights(self, state: State, hyper: Hyper) -> State:
        return state

    def act(self, weights: State, view: View, past: Past, noise: Any, epsilon: Any) -> Choice:
        chances = tf.stack([weights.policy, 1 - weights.policy], axis=-1)[:, :, None]
        return choose_from(chances, view.legal, noise)

    def give(self, weights: State, steps: Steps, spent: tf.Tensor) -> tf.Tensor:
        taken = tf.one_hot(steps.seen_action, 2) * steps.acted[..., None]
        return tf.einsum("rga,rjesa,gj->rgjes", weights.incentive, taken, 1 - tf.eye(2))


def _own(tape: tf.GradientTape, targets: list[tf.Tensor], source: tf.Tensor) -> tf.Tensor:
    """∂targets[i]/∂source[:, i], for each agent i."""
    return tf.stack([tape.gradient(x, source)[:, i] for i, x in enumerate(targets)], axis=1)
