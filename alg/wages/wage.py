"""What an action earns."""

import tensorflow as tf

from lio.alg.core.tensors import along


def wage(
    gains: tf.Tensor, loss: tf.Tensor, cost: tf.Tensor, margin: tf.Tensor, tip: tf.Tensor
) -> tf.Tensor:
    """Return each giver's wage for each option, in the shape of `gains`.

        wageᵢ = gainᵢ / G · min(G, max(loss, cost) + β·max(0, G − loss))
        G = Σᵢ gainᵢ        β = min(margin, (loss + tip) / G)

    So the givers cover the cost and add a part of the surplus, in proportion to their gains, and
    none pays more than it gains. β keeps that part below the loss, plus the tip. Workers who are
    all needed are thus not each paid for the whole result.

    `gains` is `[replica, giver, actor, episode, step, option]`, and not negative. `loss` is what an
    option costs its actor in the game, and `cost` also counts the later wages that it gives up.
    Both lack the giver's axis. `margin` and `tip` are `[replica]`.
    """
    for x, rank in ((gains, 6), (loss, 5), (cost, 5), (margin, 1), (tip, 1)):
        tf.debugging.assert_rank(x, rank)
    gain = tf.reduce_sum(gains, axis=1)
    beta = tf.minimum(along(margin, gain), tf.math.divide_no_nan(loss + along(tip, loss), gain))
    price = tf.minimum(gain, tf.maximum(loss, cost) + beta * tf.nn.relu(gain - loss))
    return gains * tf.math.divide_no_nan(price, gain)[:, None]
