"""Four agents share a river basin, and just one of them has a reason to pay another.

cd examples && lio train --config outside/lio_wages env.factory=basin:Basin --payments

A mill may treat its waste before it reaches a fishery. On a dry day that costs the mill 1 and gains
the fishery 4. On a wet day it costs 2 and gains 1. A shepherd and a banker keep to themselves.

Unpaid, ten days bring the four 20, 20, 10 and 100. With the right pay they have 165 in all: the
mill treats on dry days only, and the fishery pays it between the cost of 5 and the gain of 20.
"""

import tensorflow as tf

import lio


class Basin(lio.env.Game):
    def __init__(self):
        self.spec = lio.env.GameSpec(
            observation_shapes=[(2,)] * 4,
            n_actions=[2] * 4,
            max_steps=10,
            reset_noise=1,
            step_noise=2,
            agent_names=["mill", "fishery", "shepherd", "banker"],
            action_names=["idle", "work"],
            observation_names=["dry", "wet"],
            optimum=165,
            success_above=162,
        )

    def reset(self, noise):
        return heads(noise[:, 0])  # the state is 1 on a dry day

    def observe(self, dry):
        weather = tf.stack([dry, 1 - dry], axis=-1)
        return lio.env.View(tf.stack([weather] * 4, axis=1))

    def step(self, dry, action, incentives, noise):
        treats, fishes, herds, lends = tf.unstack(tf.cast(action, tf.float32), axis=1)
        rewards = [*on_the_river(dry, treats, fishes), herds, lends * (8 + 4 * heads(noise[:, 1]))]
        outcome = lio.env.Outcome(tf.stack(rewards, axis=1), terminated=tf.zeros_like(dry, tf.bool))
        return heads(noise[:, 0]), outcome


def on_the_river(dry, treats, fishes):
    """Return the rewards of a mill and of the fishery below it."""
    cost, gain = 2 - dry, 1 + 3 * dry
    return 2 - treats * cost, fishes * (2 + treats * gain)


def heads(noise):
    return tf.cast(noise < 0.5, tf.float32)
