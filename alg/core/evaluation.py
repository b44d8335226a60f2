"""Evaluating an actor: episodes without exploration, and the game's probes."""

from collections.abc import Callable
from typing import Any

import numpy as np
import tensorflow as tf

from lio.alg.core.actor import Actor, Choice, Delegate, Past
from lio.alg.core.compiling import compiled_part
from lio.alg.core.measures import measure
from lio.alg.core.noise import PROBES, Stream, sample
from lio.alg.core.rollout import rollout
from lio.alg.core.tensors import tree_map
from lio.alg.core.trajectory import Steps, Trajectory, Transfers
from lio.env.game import Game, View

Figures = dict[str, tf.Tensor]


def evaluate(
    game: Game,
    actor: Actor,
    weights: Any,
    stream: Stream,
    episodes: tf.Tensor,
    batch: int,
    diagnose: Callable[[Trajectory], Figures] = lambda _: {},
) -> Figures:
    """Means over `episodes`, each `[replica]` or `[replica, agent]`.

    They are played `batch` at a time, so that one program serves any number. `diagnose` adds
    figures of a whole batch.
    """

    def batch_sums(first: tf.Tensor) -> Figures:
        each, played = _play_batch(game, actor, weights, stream, first, batch)
        each |= tree_map(lambda x: x[..., None], compiled_part(game.spec, lambda: diagnose(played)))
        wanted = first + tf.range(batch) < episodes
        return tree_map(lambda x: tf.reduce_sum(tf.where(wanted, x, 0), axis=-1), each)

    if tf.executing_eagerly():
        sums_from = batch_sums
        layout = batch_sums(tf.constant(0))
    else:  # the loop needs the layout of its results in advance
        traced = tf.function(batch_sums, autograph=False).get_concrete_function(tf.constant(0))
        sums_from, layout = traced, traced.structured_outputs
    # Count in ones: with a constant bound and a larger stride, XLA can drop the last pass.
    _, sums = tf.while_loop(
        lambda done, _: done < (episodes + batch - 1) // batch,
        lambda done, sums: (done + 1, tree_map(tf.add, sums, sums_from(done * batch))),
        (tf.constant(0), tree_map(lambda x: tf.zeros(x.shape), layout)),
    )
    means: Figures = tree_map(lambda x: x / tf.cast(episodes, x.dtype), sums)
    return means | game.summarize_means(means)


def _play_batch(
    game: Game, actor: Actor, weights: Any, stream: Stream, first: tf.Tensor, batch: int
) -> tuple[Figures, Trajectory]:
    """Each episode's figures, with `episode` as the last axis, and the episodes."""
    no_epsilon = tf.zeros(stream.seed.shape)
    played = rollout(game, actor, weights, no_epsilon, stream._replace(first_episode=first), batch)
    figures = measure(game, played)
    if not game.spec.probes:
        return figures, played

    n, probes = game.spec.n_agents, game.spec.probes
    cases = len(probes) * n
    stream = stream._replace(purpose=stream.purpose + PROBES, first_episode=first * cases)
    probed = rollout(game, _Probed(actor, game), weights, no_epsilon, stream, batch * cases)
    paid = tf.reshape(tf.reduce_sum(probed.incentives, -1), [-1, n, n, batch, len(probes), n])
    # What each giver pays the script, as a mean over the others' seats.
    to_script = tf.reduce_sum(paid * tf.eye(n)[:, None, None], axis=[2, 5]) / (n - 1)
    figures |= {f"probe_{name}": to_script[..., index] for index, name in enumerate(probes)}
    return figures, played


class _Probed(Delegate):
    """An actor with one seat per episode taken by a script. Episodes cycle through all cases."""

    def __init__(self, actor: Actor, game: Game) -> None:
        super().__init__(actor)
        self.spec = game.spec

    def act(self, weights: Any, view: View, past: Past, noise: Any, epsilon: Any) -> Choice:
        choice = self.actor.act(weights, view, past, noise, epsilon)
        action = choice.action
        n, episode = self.spec.n_agents, np.arange(action.shape[-1])
        for index, name in enumerate(self.spec.probes):
            seated = episode % (n * len(self.spec.probes)) == index * n + np.arange(n)[:, None]
            action = tf.where(seated, sample(view.scripts[name], noise), action)
        return choice._replace(action=action)


class Greedy(Delegate):
    """It hands the actor noise of 0.5, which picks the likeliest choice and a Normal's mean."""

    def act(self, weights: Any, view: View, past: Past, noise: Any, epsilon: Any) -> Choice:
        return self.actor.act(weights, view, past, _halves(noise), epsilon)

    def transfers(self, weights: Any, steps: Steps, spent: Any = None) -> Transfers:
        steps = steps._replace(gift_noise=_halves(steps.gift_noise))
        return self.actor.transfers(weights, steps, spent)


def _halves(noise: Any) -> Any:
    return tree_map(lambda x: tf.fill(x.shape, 0.5), noise)
