"""Computes each giver's gradient of its own loss only.

Every loss Mᵢ depends on every giver's incentives, through the recipients' learning. One backward
pass over the summed losses would therefore mix in the other givers' gradients. A whole pass for
each giver is right for any loss, and is the default. The published losses allow a shortcut with
fewer and shorter passes, which is taken only once `lio.alg.checks.shortcut` has seen the two agree.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import tensorflow as tf

from lio.alg.core.recording import held_constant, report_gradient
from lio.alg.core.tensors import T, Weights, along, masked_mean, tree_map


@dataclass
class Passes:
    """A shortcut. Both masks are `[pass, giver, recipient]`, bool."""

    scored: np.ndarray  # the terms of M that a pass differentiates
    kept: np.ndarray  # the entries of ∂/∂g that it keeps
    verified: bool = False


def per_giver(pairs: np.ndarray) -> Passes:
    """One pass for each giver, as far as the incentives only."""
    rows = np.eye(len(pairs), dtype=bool)[pairs.any(axis=1), :, None]
    return Passes(rows & pairs, rows & np.ones_like(pairs))


def per_offset(pairs: np.ndarray) -> Passes:
    """N − 1 passes: pass k scores each recipient j by giver j + k.

    This is right when g[i→j] reaches no prime policy but j's.
    """
    eye = np.eye(len(pairs), dtype=bool)
    scored = np.stack([np.roll(eye, offset, axis=0) & pairs for offset in range(1, len(pairs))])
    return Passes(scored, scored)


def all_at_once(pairs: np.ndarray) -> Passes:
    """One pass. This is right when the term for (i, j) depends on g[i→j] alone."""
    return Passes(pairs[None], pairs[None])


class GiverGradients:
    def __init__(self, tape: tf.GradientTape, passes: Passes, incentives: tf.Tensor) -> None:
        """`tape` is persistent and recording; `incentives` is [replica, giver, recipient, ...].

        Recipients should learn from `paid`. Any other way to the incentives gives the right
        gradient too, without the shortcut.
        """
        self.tape, self.passes, self.incentives = tape, passes, incentives
        self.paid = tf.stop_gradient(incentives)
        tape.watch(self.paid)
        self.due: Any = 1.0  # a mask of the terms of M that count at this iteration
        self.by_pay: tf.Tensor = None  # ∂Mᵢ/∂g[i→j], once `gradient` has been taken with M

    def gradient(
        self,
        weights: Weights,
        losses: tf.Tensor,
        costs: tf.Tensor,
        loss_weight: tf.Tensor | float | None,
        cost_weight: tf.Tensor | float | None,
        penalties: tf.Tensor | None = None,
    ) -> Weights:
        """Return ∂(loss_weight·(Mᵢ + penaltyᵢ) + cost_weight·Cᵢ)/∂ηᵢ.

        `losses` is `[replica, giver, recipient]`, the terms of Mᵢ. `costs` and `penalties` are
        `[replica, giver]`. A weight is `[replica]`, a number, or None to leave its terms out.
        """
        scored = tf.constant(self.passes.scored.any(axis=0), losses.dtype)
        gives = tf.reduce_max(scored, axis=1)
        terms = [(losses, loss_weight, scored * self.due), (penalties, loss_weight, gives)]
        terms += [(costs, cost_weight, gives)]
        targets, factors = [], []
        for target, weight, mask in terms:
            if target is not None and weight is not None:
                targets.append(target)
                factors.append(_broadcast(weight, target) * mask)

        if not self.passes.verified:
            gradient, self.by_pay = self._giver_by_giver(weights, targets, factors)
        elif loss_weight is None:
            gradient = self.tape.gradient(targets, weights, factors, "zero")
        else:
            self.by_pay = self._by_shortcut(losses, factors[0])
            gradient = self.tape.gradient(
                [*targets, self.incentives], weights, [*factors, self.by_pay], "zero"
            )
        weighted = tree_map(tf.multiply, targets, factors)
        each = [tf.reduce_sum(x, axis=range(2, x.shape.rank)) for x in weighted]
        report_gradient(tf.add_n(each), weights, gradient)
        return gradient

    def _giver_by_giver(
        self, weights: Weights, targets: list[tf.Tensor], factors: list[tf.Tensor]
    ) -> tuple[Weights, tf.Tensor]:
        givers = np.asarray(self.passes.scored.any(axis=(0, 2)))
        masks = tf.constant(np.eye(len(givers))[givers, None], self.paid.dtype)

        def own_gradient(index: tf.Tensor) -> tuple[Weights, tf.Tensor]:
            def own(x: tf.Tensor) -> tf.Tensor:
                return along(tf.ensure_shape(masks[index], masks.shape[1:]), x) * x

            upstream = list(map(own, factors))
            by_pay = self.tape.gradient(targets, self.paid, upstream, "zero")
            everyones = self.tape.gradient(
                [*targets, self.incentives], weights, [*upstream, by_pay], "zero"
            )
            return list(map(own, everyones)), own(by_pay)

        return _summed(own_gradient, int(givers.sum()), (weights, self.paid))

    def _by_shortcut(self, losses: tf.Tensor, factor: tf.Tensor) -> tf.Tensor:
        """Return ∂Mᵢ/∂g[i→j], in the shape of the incentives."""
        scored, kept = (
            tf.constant(x, losses.dtype) for x in (self.passes.scored, self.passes.kept)
        )

        def one_pass(index: tf.Tensor) -> tf.Tensor:
            everyones = self.tape.gradient(losses, self.paid, factor * scored[index], "zero")
            return everyones * kept[index][:, :, None, None]

        return _summed(one_pass, len(self.passes.scored), self.paid)


class RotatingGradients(GiverGradients):
    """Each giver scores one recipient at an iteration, in turn, so one pass serves all givers."""

    def __init__(
        self, tape: tf.GradientTape, passes: Passes, incentives: tf.Tensor, due: tf.Tensor
    ) -> None:
        """`due` is from `in_rotation`."""
        live = tf.where(along(due, incentives) > 0, incentives, held_constant(incentives))
        super().__init__(tape, passes, live)
        self.due = due

    def mean_square(self, payable: tf.Tensor) -> tf.Tensor:
        """Return `[replica, giver]`: that of ∂Mᵢ/∂g, over what it could pay its due recipient."""
        counted = along(self.due, payable) * payable
        return tf.reduce_sum(masked_mean(self.by_pay**2, counted), axis=2)


def in_rotation(may_pay: np.ndarray, iteration: tf.Tensor, dtype: tf.DType) -> tf.Tensor:
    """Return a `[replica, giver, recipient]` mask, in which no giver or recipient appears twice.

    The passes of `per_offset` take turns. In each, a giver left idle takes any free recipient.
    """
    turns = [turn for turn in per_offset(may_pay).scored if turn.any()] or [may_pay]
    for turn in turns:
        for giver, recipient in np.argwhere(may_pay):
            turn[giver, recipient] |= not (turn[giver].any() or turn[:, recipient].any())
    return tf.gather(tf.constant(np.stack(turns), dtype), iteration % len(turns))


def _summed(term: Callable[[tf.Tensor], T], count: int, like: T) -> T:
    """Σₖ term(k), as a loop, so that compile time does not grow with the number of agents."""

    def add(index: tf.Tensor, before: T) -> tuple[tf.Tensor, T]:
        return index + 1, tree_map(
            lambda a, b: tf.ensure_shape(a + b, a.shape), before, term(index)
        )

    if not count:
        return tree_map(tf.zeros_like, like)
    result: T = tf.while_loop(lambda k, _: k < count, add, (0, tree_map(tf.zeros_like, like)))[1]
    return result


def _broadcast(weight: tf.Tensor | float, like: tf.Tensor) -> tf.Tensor:
    return tf.broadcast_to(along(tf.convert_to_tensor(weight, like.dtype), like), like.shape)
