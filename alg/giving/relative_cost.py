"""A cost without units: it is weighed against the usual size of the giver's own meta-gradient."""

from typing import NamedTuple

import tensorflow as tf

from lio.alg.core.hyper import Hyper
from lio.alg.core.tensors import Weights, along
from lio.alg.core.trajectory import Trajectory, given
from lio.alg.giving.cost import Cost, CostState, Gradient

_AVERAGING = 0.02  # the weight of the latest iteration in each running mean
_MOST_MARKUP = 5.0
_RELIEF = 0.9  # the cost must fall fast, or the shares overshoot to nothing


class Ledger(NamedTuple):
    """What each giver remembers; all are `[replica, giver]`. The first three are running means."""

    gradient_square: tf.Tensor  # of ∂M/∂g, over what it paid
    spending: tf.Tensor  # the size of its pay in a batch
    earnings: tf.Tensor  # its game rewards in a batch
    worst: tf.Tensor  # the lowest and the highest `earnings` so far
    best: tf.Tensor
    markup: tf.Tensor  # the cost is `cost_weight` times e to this power


class RelativeCost(Cost):
    """Descends Mᵢ + λᵢ·Cᵢ, where λᵢ rises while the giver overspends and its return holds."""

    def init(self, weights: Weights) -> CostState:
        zeros = tf.zeros(weights[0].shape[:2], weights[0].dtype)
        return super().init(weights)._replace(own=Ledger(*[zeros] * len(Ledger._fields)))

    def step(
        self, state: CostState, weights: Weights, gradient: Gradient, hyper: Hyper
    ) -> tuple[Weights, CostState]:
        # The size comes from earlier batches only. This batch's own is correlated with its skewed
        # gradient, which drives every share to 1 whether or not it does anything.
        weight = self._weight(state.own, hyper) * tf.sqrt(state.own.gradient_square)
        return self._descend(state, weights, gradient(1.0, weight), hyper)

    def observed(
        self, state: CostState, square: tf.Tensor, paid: tf.Tensor, played: Trajectory, hyper: Hyper
    ) -> CostState:
        """Enter an iteration: the `[replica, giver]` mean square of ∂M/∂g, and a batch's pay."""
        ledger: Ledger = state.own
        rate = tf.maximum(1 / tf.cast(hyper.iteration + 1, square.dtype), _AVERAGING)[:, None]
        square = tf.where(square > 0, square, ledger.gradient_square)  # 0: it had nobody to score
        latest = square, *(tf.reduce_sum(x, axis=[2, 3]) for x in (given(paid), played.reward))
        square, spending, earnings = (
            mean + rate * (x - mean) for mean, x in zip(ledger, latest, strict=False)
        )
        settled = rate <= _AVERAGING  # until then, the mean is too noisy to set a record
        worst = tf.where(settled, tf.minimum(ledger.worst, earnings), earnings)
        best = tf.where(settled, tf.maximum(ledger.best, earnings), earnings)

        holds = best - earnings < along(hyper.return_slack, best) * (best - worst)
        overspends = spending > along(hyper.pay_budget, best) * tf.abs(earnings)
        raised = tf.minimum(ledger.markup + along(hyper.cost_growth, best), _MOST_MARKUP)
        markup = tf.where(holds & overspends, raised, _RELIEF * ledger.markup)
        return state._replace(own=Ledger(square, spending, earnings, worst, best, markup))

    def metrics(self, state: CostState, hyper: Hyper) -> dict[str, tf.Tensor]:
        return {"cost_weight": self._weight(state.own, hyper)}

    def _weight(self, ledger: Ledger, hyper: Hyper) -> tf.Tensor:
        return along(hyper.cost_weight, ledger.markup) * tf.exp(ledger.markup)


class RealPay(RelativeCost):
    """What a giver spends also comes out of the reward that it learns from."""

    def charge(self, incentives: tf.Tensor) -> tf.Tensor:
        return given(incentives)
