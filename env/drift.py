"""`env.reward_drift`: the four ways in which DRIVE's experiments rescale rewards during a run."""

import tensorflow as tf

_FACTORS = {
    "linear": lambda done: 1 + 4 * done,
    "decay": lambda done: tf.exp(-4 * done),
    "steps": lambda done: tf.floor(4 * done) + 10,
    "damped_cosine": lambda done: (1 - done) * tf.cos(8 * done) ** 2,
}


def reward_factor(kind: str, length: int, iteration: tf.Tensor) -> tf.Tensor:
    """Return the `[replica]` factor. After `length` iterations it keeps its last value."""
    return _FACTORS[kind](tf.cast(tf.minimum(iteration, length - 1), tf.float32) / length)
