"""How giving costs the giver. A cost owns the rewards, the pairs scored and the step on η."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from lio.alg.core.hyper import Hyper
from lio.alg.core.optimizers import SGD
from lio.alg.core.tensors import Weights, total
from lio.alg.core.trajectory import Trajectory, Transfers, given
from lio.alg.meta.diagnostics import GradientSums
from lio.alg.meta.schedules import Schedule

Norm = Callable[[tf.Tensor, Trajectory, Hyper], tf.Tensor]


def l1(shares: tf.Tensor, played: Trajectory, hyper: Hyper) -> tf.Tensor:
    """Cᵢ = Σₜ γᵗ Σⱼ u[i→j]: `[replica, giver, recipient, episode, step]` → `[replica, giver]`.

    `shares` are the sizes of gifts or of fines, so none is negative.
    """
    discounts = played.turns.discounting(hyper.gamma, played.acted)
    return total(discounts * tf.reduce_sum(shares, axis=2))


def l2(shares: tf.Tensor, played: Trajectory, hyper: Hyper) -> tf.Tensor:
    """Cᵢ = Σₜ Σⱼ u[i→j]², with the shapes of `l1`."""
    return total(tf.reduce_sum(shares**2, axis=2))


class CostState(NamedTuple):
    optimizer: Any
    gradients: GradientSums  # for the diagnostics
    own: Any = ()  # a subclass's own state


# gradient(a, b) is ∂(a·M + b·C)/∂η. Each weight is `[replica]`, 1.0, or None to leave a term out.
Gradient = Callable[[tf.Tensor | float | None, tf.Tensor | float | None], Weights]


class Cost:
    """Free giving: one optimiser descends Mᵢ. Each subclass adds a way to charge for it."""

    def __init__(self, optimizer: SGD, givers: np.ndarray) -> None:
        """`givers` is `[agent]`, bool."""
        self.optimizer = optimizer
        # [giver, recipient]: whose learning a giver scores. That includes agents that it may not
        # pay, since they may share their weights with one that it does.
        self.pairs = givers[:, None] & ~np.eye(len(givers), dtype=bool)

    def init(self, weights: Weights) -> CostState:
        return CostState(self.optimizer.init(weights), GradientSums.zero(weights))

    def charge(self, incentives: tf.Tensor) -> tf.Tensor:
        """What `[replica, giver, recipient, episode, step]` pay takes from each giver's reward."""
        return tf.zeros_like(incentives[:, :, 0])

    def learned_rewards(self, played: Trajectory, incentives: tf.Tensor) -> tf.Tensor:
        """r̃, the payoffs under these incentives: [replica, agent, episode, step]."""
        return played.with_pay(Transfers(incentives, self.charge(incentives))).payoffs

    def valued_rewards(self, played: Trajectory) -> tf.Tensor:
        """What a giver wants more of on τ̂: [replica, giver, episode, step]."""
        return played.reward

    def step(
        self, state: CostState, weights: Weights, gradient: Gradient, hyper: Hyper
    ) -> tuple[Weights, CostState]:
        return self._descend(state, weights, gradient(1.0, None), hyper)

    def after_evaluation(self, state: CostState, collective_return: tf.Tensor) -> CostState:
        return state._replace(gradients=GradientSums.zero(state.gradients.total))

    def metrics(self, state: CostState, hyper: Hyper) -> dict[str, tf.Tensor]:
        return {}

    def _descend(
        self, state: CostState, weights: Weights, gradient: Weights, hyper: Hyper
    ) -> tuple[Weights, CostState]:
        weights, moments = self.optimizer.step(
            state.optimizer, weights, gradient, hyper.lr_incentive
        )
        return weights, state._replace(optimizer=moments, gradients=state.gradients.added(gradient))


class Separate(Cost):
    """One optimiser descends Mᵢ and a second descends Cᵢ, both from gradients at the same η."""

    def init(self, weights: Weights) -> CostState:
        return super().init(weights)._replace(own=self.optimizer.init(weights))

    def step(
        self, state: CostState, weights: Weights, gradient: Gradient, hyper: Hyper
    ) -> tuple[Weights, CostState]:
        weights, state = super().step(state, weights, gradient, hyper)
        weights, own = self.optimizer.step(state.own, weights, gradient(None, 1.0), hyper.lr_cost)
        return weights, state._replace(own=own)


class Penalty(Cost):
    """One optimiser descends Mᵢ + λ·Cᵢ."""

    def __init__(self, optimizer: SGD, givers: np.ndarray, schedule: Schedule) -> None:
        super().__init__(optimizer, givers)
        self.schedule = schedule

    def init(self, weights: Weights) -> CostState:
        zero = tf.zeros(weights[0].shape[:1], weights[0].dtype)
        return super().init(weights)._replace(own=self.schedule.init(zero))

    def step(
        self, state: CostState, weights: Weights, gradient: Gradient, hyper: Hyper
    ) -> tuple[Weights, CostState]:
        both = gradient(1.0, self.schedule.weight(state.own, hyper))
        return self._descend(state, weights, both, hyper)

    def after_evaluation(self, state: CostState, collective_return: tf.Tensor) -> CostState:
        state = super().after_evaluation(state, collective_return)
        return state._replace(own=self.schedule.after_evaluation(state.own, collective_return))

    def metrics(self, state: CostState, hyper: Hyper) -> dict[str, tf.Tensor]:
        return {"cost_weight": self.schedule.weight(state.own, hyper)}


class ChainRule(Cost):
    """No Cᵢ: gifts come out of the giver's own reward, and it scores its own learning too."""

    def __init__(self, optimizer: SGD, givers: np.ndarray) -> None:
        super().__init__(optimizer, givers)
        self.pairs |= np.diag(givers)

    def charge(self, incentives: tf.Tensor) -> tf.Tensor:
        return given(incentives)

    def valued_rewards(self, played: Trajectory) -> tf.Tensor:
        return played.payoffs


class RelativeCost(Cost):
    """`lio_auto`'s, which has no units: Mᵢ + λ·sᵢ·Cᵢ, where sᵢ is the usual size of ∂Mᵢ/∂g."""

    averaging = 0.02  # the weight of the latest iteration in sᵢ²

    def init(self, weights: Weights) -> CostState:
        return super().init(weights)._replace(own=tf.zeros(weights[0].shape[:2], weights[0].dtype))

    def step(
        self, state: CostState, weights: Weights, gradient: Gradient, hyper: Hyper
    ) -> tuple[Weights, CostState]:
        # The size comes from earlier batches only. This batch's own is correlated with its skewed
        # gradient, which drives every share to 1 whether or not it does anything.
        weight = hyper.cost_weight[:, None] * tf.sqrt(state.own)
        return self._descend(state, weights, gradient(1.0, weight), hyper)

    def observed(self, state: CostState, square: tf.Tensor, hyper: Hyper) -> CostState:
        """Enter the `[replica, giver]` mean square of ∂M/∂g. It is 0 if nobody was scored."""
        rate = tf.maximum(1 / tf.cast(hyper.iteration + 1, square.dtype), self.averaging)[:, None]
        return state._replace(own=state.own + rate * tf.where(square > 0, square - state.own, 0))

    def metrics(self, state: CostState, hyper: Hyper) -> dict[str, tf.Tensor]:
        return {"cost_weight": hyper.cost_weight[:, None] + tf.zeros_like(state.own)}


class RealPay(RelativeCost):
    """What a giver spends also comes out of the reward that it learns from."""

    def charge(self, incentives: tf.Tensor) -> tf.Tensor:
        return given(incentives)
