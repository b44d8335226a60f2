"""Discounted sums along the last axis, which is that of the steps."""

import math
from typing import Any

import tensorflow as tf

from lio.alg.core.loops import repeat
from lio.env.tracing import traced_once

_TERMS = 8  # that a pass adds up; a few wide passes compile much faster than many narrow ones


def discounted_sums(rewards: tf.Tensor, discounts: tf.Tensor) -> tf.Tensor:
    """Gₜ = rₜ + dₜ·Gₜ₊₁. It is differentiable to any order, but only in the rewards."""
    shape = tf.broadcast_static_shape(rewards.shape, discounts.shape)
    discounts = tf.stop_gradient(tf.broadcast_to(discounts, [*discounts.shape[:-1], shape[-1]]))

    @tf.custom_gradient  # type: ignore[untyped-decorator]
    def run(x: tf.Tensor) -> Any:
        return _summed(tf.stop_gradient(x), discounts), lambda dy: sums_so_far(dy, discounts)

    return run(tf.broadcast_to(rewards, shape))


def sums_so_far(x: tf.Tensor, links: tf.Tensor) -> tf.Tensor:
    """Sₜ = xₜ + linksₜ₋₁·Sₜ₋₁"""
    return tf.reverse(discounted_sums(tf.reverse(x, [-1]), later(tf.reverse(links, [-1]))), [-1])


def later(x: tf.Tensor, by: int | tf.Tensor = 1) -> tf.Tensor:
    """x[t + by], and zero past the end."""
    others, length = x.shape.rank - 1, x.shape[-1]
    padded = tf.pad(x, [[0, 0]] * others + [[0, length]])
    return tf.slice(padded, [0] * others + [tf.minimum(by, length)], x.shape)


@traced_once
def _summed(rewards: tf.Tensor, discounts: tf.Tensor) -> tf.Tensor:
    """Each pass multiplies the horizon, over which the sums and the discounts' products reach."""
    length = rewards.shape[-1]

    def widened(before: tuple[Any, tf.Tensor, tf.Tensor]) -> tuple[Any, tf.Tensor, tf.Tensor]:
        horizon, short_sums, short_products = before
        sums, products = short_sums, short_products
        for term in range(1, min(_TERMS, length)):
            sums += products * later(short_sums, term * horizon)
            products *= later(short_products, term * horizon)
        return horizon * _TERMS, sums, products

    passes = max(1, math.ceil(math.log2(length) / math.log2(_TERMS)))
    return repeat(widened, (1, rewards, discounts), passes)[1]
