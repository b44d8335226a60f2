"""Giving each giver the gradient of its own loss, and of nobody else's.

Every Mᵢ depends on every giver's incentives, through the recipients. So one backward pass over
Σᵢ Mᵢ would be wrong: each pass scores some pairs, and keeps only a giver's own entries.
"""

from typing import NamedTuple

import numpy as np
import tensorflow as tf

from lio.alg.core.tensors import Weights, along


class Passes(NamedTuple):
    """Both `[pass, giver, recipient]`, bool."""

    scored: np.ndarray  # the terms of M that a pass differentiates
    kept: np.ndarray  # the entries of ∂/∂g that it keeps


def per_giver(pairs: np.ndarray) -> Passes:
    """One pass for each giver. Always right."""
    rows = np.eye(len(pairs), dtype=bool)[pairs.any(axis=1), :, None]
    return Passes(rows & pairs, rows & np.ones_like(pairs))


def per_offset(pairs: np.ndarray) -> Passes:
    """N − 1 passes: pass k scores each recipient j by giver j + k.

    Right when g[i→j] reaches no prime policy but j's.
    """
    eye = np.eye(len(pairs), dtype=bool)
    scored = np.stack([np.roll(eye, offset, axis=0) & pairs for offset in range(1, len(pairs))])
    return Passes(scored, scored)


def all_at_once(pairs: np.ndarray) -> Passes:
    """One pass. Right when the term for (i, j) depends on g[i→j] alone."""
    return Passes(pairs[None], pairs[None])


class GiverGradients:
    """Cuts the tape where incentives leave their givers, and joins it again giver by giver."""

    def __init__(self, tape: tf.GradientTape, passes: Passes, incentives: tf.Tensor) -> None:
        """`tape` is persistent and recording; `incentives` is [replica, giver, recipient, ...]."""
        self.tape, self.passes, self.incentives = tape, passes, incentives
        self.paid = tf.stop_gradient(incentives)  # recipients must learn from this copy
        tape.watch(self.paid)

    def gradient(
        self,
        weights: Weights,
        losses: tf.Tensor,
        costs: tf.Tensor,
        loss_weight: tf.Tensor | float | None,
        cost_weight: tf.Tensor | float | None,
    ) -> Weights:
        """∂(loss_weight·Mᵢ + cost_weight·Cᵢ)/∂ηᵢ. A weight is `[replica]`, a number, or None.

        `losses` is `[replica, giver, recipient]`, the terms of Mᵢ; `costs` is `[replica, giver]`.
        """
        seeds = []
        if loss_weight is not None:
            pairs = tf.constant(self.passes.scored.any(axis=0), losses.dtype)
            upstream = _spread(loss_weight, losses) * pairs
            # The first term covers any direct use of η in the losses; the second, the recipients.
            seeds += [(losses, upstream), (self.incentives, self._own_share(losses, upstream))]
        if cost_weight is not None:
            seeds += [(costs, _spread(cost_weight, costs))]
        targets, upstreams = map(list, zip(*seeds, strict=True))
        gradient: Weights = self.tape.gradient(targets, weights, upstreams, "zero")
        return gradient

    def _own_share(self, losses: tf.Tensor, upstream: tf.Tensor) -> tf.Tensor:
        """∂Mᵢ/∂g[i→j], in the shape of the incentives."""
        scored, kept = (tf.constant(mask, losses.dtype) for mask in self.passes)

        def add_pass(index: tf.Tensor, share: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            everyones = self.tape.gradient(losses, self.paid, upstream * scored[index], "zero")
            share += everyones * kept[index][:, :, None, None]
            return index + 1, tf.ensure_shape(share, self.paid.shape)

        # A loop, so that compile time does not grow with the number of agents.
        start = (0, tf.zeros_like(self.paid))
        return tf.while_loop(lambda index, _: index < len(self.passes.scored), add_pass, start)[1]


def _spread(weight: tf.Tensor | float, like: tf.Tensor) -> tf.Tensor:
    return tf.broadcast_to(along(tf.convert_to_tensor(weight, like.dtype), like), like.shape)
