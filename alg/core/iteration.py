"""One training iteration: a method meets a game."""

from typing import TYPE_CHECKING, Any, NamedTuple

import tensorflow as tf

from lio.alg.core.compiling import compiled_between_rollouts
from lio.alg.core.hyper import Hyper, exploration_rate
from lio.alg.core.measures import episode_lengths, faults_in
from lio.alg.core.noise import TRAINING, Stream
from lio.alg.core.rollout import rollout
from lio.alg.core.trajectory import Trajectory
from lio.env.game import Game

if TYPE_CHECKING:
    from lio.alg.method import Method


class Iteration(NamedTuple):
    state: Any
    metrics: dict[str, tf.Tensor]
    episodes: tf.Tensor  # [replica], really played
    env_steps: tf.Tensor  # [replica]
    faults: tf.Tensor  # as `faults_in` counts them


def iterate(method: "Method", game: Game, state: Any, seed: tf.Tensor, hyper: Hyper) -> Iteration:
    """Play once with the method's weights, and let it learn. `seed` is `[replica]`."""
    lengths: list[tf.Tensor] = []
    faults: list[tf.Tensor] = []

    def play(weights: Any) -> Trajectory:
        stream = Stream(seed, hyper.iteration, TRAINING + len(lengths))
        episodes = method.settings.episodes(game.spec.max_steps)
        played = rollout(game, method, weights, exploration_rate(hyper), stream, episodes)
        lengths.append(episode_lengths(played))
        faults.append(faults_in(played))
        return played

    first = play(method.weights(state, hyper))
    state, metrics = compiled_between_rollouts(
        game.spec, lambda play: method.update(state, first, play, hyper), play, like=first
    )
    each = tf.cast(tf.concat(lengths, axis=1), tf.int64)
    episodes = tf.fill(seed.shape, tf.constant(each.shape[1], tf.int64))
    return Iteration(state, metrics, episodes, tf.reduce_sum(each, axis=1), tf.add_n(faults))
