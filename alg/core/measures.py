"""What is measured of an episode."""

import tensorflow as tf

from lio.alg.core.tensors import swapped
from lio.alg.core.trajectory import Trajectory, given, received
from lio.env.game import Game
from lio.errors import InputError

_STANDARD = {
    "return",
    "net_return",
    "given",
    "received",
    "charged",
    "collective_return",
    "incentives_given",
    "equality",
    "episode_length",
}


def measure(game: Game, played: Trajectory) -> dict[str, tf.Tensor]:
    """Each episode's figures, `[replica, episode]` or `[replica, agent, episode]`, by column."""
    real = played.real
    got, others = received(real.incentives), 1 - tf.eye(real.reward.shape[1])[:, :, None, None]
    for name in played.counts.keys() & _STANDARD:
        raise InputError(f"the game logs {name!r}, which is the name of a standard column")
    steps = {
        "return": real.reward,
        "net_return": real.payoffs,
        "given": given(others * real.incentives),
        "received": got,
        "charged": real.charges,
        **played.counts,
        **{f"received_{name}": got * condition for name, condition in played.conditions.items()},
    }
    per_agent = {name: _episode_totals(x) for name, x in steps.items()}
    return {
        "collective_return": tf.reduce_sum(per_agent["return"], axis=1),
        "incentives_given": tf.reduce_sum(given(real.incentives), axis=[1, 3]),
        **per_agent,
        "episode_length": episode_lengths(played),
        **_summaries(game, played),
    }


def _episode_totals(x: tf.Tensor) -> tf.Tensor:
    """[replica, agent, episode, step, ...] → [replica, agent, ..., episode]"""
    return tf.transpose(tf.reduce_sum(x, axis=3), [0, 1, *range(3, x.shape.rank - 1), 2])


def _summaries(game: Game, played: Trajectory) -> dict[str, tf.Tensor]:
    replicas, _, episodes, _ = played.reward.shape
    counts = {
        name: tf.reshape(swapped(x), [replicas * episodes, x.shape[1], *x.shape[3:]])
        for name, x in played.counts.items()
    }
    return {name: tf.reshape(x, [replicas, episodes]) for name, x in game.summarize(counts).items()}


def episode_lengths(played: Trajectory) -> tf.Tensor:
    """[replica, episode]"""
    return tf.reduce_sum(tf.reduce_max(played.acted, axis=1), axis=-1)


def faults_in(played: Trajectory) -> tf.Tensor:
    """Count each kind of the game's faults, as `[replica, agent, kind]`."""
    if not tf.is_tensor(played.faults):
        return tf.zeros([played.acted.shape[0], 1, 1])
    return tf.reduce_sum(played.faults, axis=[2, 3])
