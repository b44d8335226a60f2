"""The one compiled program: evaluate if asked, then train for some iterations."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import tensorflow as tf

from lio.alg.checks.shortcut import verify_shortcut
from lio.alg.core.compiling import compiled_part, program
from lio.alg.core.evaluation import evaluate
from lio.alg.core.hyper import Hyper
from lio.alg.core.iteration import Iteration, iterate
from lio.alg.core.measures import faults_in
from lio.alg.core.noise import EVALUATION, Stream
from lio.alg.core.tensors import along, tree_map
from lio.alg.core.trajectory import Trajectory
from lio.alg.method import Method, Metrics
from lio.compute.memory import refuse_if_out_of_mappings
from lio.compute.shards import Shard
from lio.config.settings import RunSettings
from lio.env.game import Game
from lio.errors import InputError

FAULTS = "faults of the game"  # among the figures of a chunk, and no column


class Program:
    def __init__(self, game: Game, method: Method, run: RunSettings, example: Shard) -> None:
        """`example` gives the shapes of a shard; its `totals` are found here."""
        self.game, self.method, self.batch = game, method, run.eval_episodes
        if run.compile:
            refuse_if_out_of_mappings()
            verify_shortcut(method, example.method, example.numbers)
        # Loops need the layout of their results in advance, so their bodies are traced first.
        arguments = (example.method, example.seed, example.numbers, example.iteration)
        traced: Any = partial(tf.function, autograph=False) if run.compile else lambda f: f
        self.iterate = traced(self._iterate)
        self.evaluate = traced(self._evaluate)
        self.metrics_layout = _layout(self.iterate, *arguments).metrics
        self.measures_layout = dict(_layout(self.evaluate, *arguments, tf.constant(0)))
        del self.measures_layout[FAULTS]
        _check_metrics(self.metrics_layout, self.measures_layout, example.seed.shape[0])

        self.advance: Callable[..., tuple[Shard, Metrics]] = self.chunk
        if run.compile:
            bounds = tf.constant(0), tf.constant(0)
            self.advance = program(game, self.chunk, self.started(example), *bounds)

    def started(self, fresh: Shard) -> Shard:
        """A fresh shard with its `totals`."""
        return fresh._replace(totals=tree_map(lambda x: tf.zeros(x.shape), self.metrics_layout))

    def chunk(
        self, shard: Shard, episodes: tf.Tensor, iterations: tf.Tensor
    ) -> tuple[Shard, Metrics]:
        """Evaluate on `episodes` (0: do not), then train. Returns the evaluation's figures too."""
        measures = self.evaluate(shard.method, shard.seed, shard.numbers, shard.iteration, episodes)
        # Each iteration checks only the weights that play. An evaluation checks all the rest.
        sound = compiled_part(
            self.game.spec, lambda: _finite((shard.method, measures["collective_return"]))
        )
        measures = measures | {
            "collective_return": tf.where(sound, measures["collective_return"], math.nan)
        }
        averages = tree_map(lambda x: x / tf.cast(along(shard.totalled, x), x.dtype), shard.totals)

        informed = shard._replace(
            method=self.method.after_evaluation(shard.method, measures["collective_return"]),
            totals=tree_map(tf.zeros_like, shard.totals),
            totalled=tf.zeros_like(shard.totalled),
            diverged_at=tf.where(
                (shard.diverged_at == 0) & ~sound, shard.iteration, shard.diverged_at
            ),
        )
        counts = (episodes > 0) & (shard.iteration[0] > 0)  # untrained play informs nothing
        shard = tree_map(lambda a, b: a if a is b else tf.where(counts, a, b), informed, shard)
        _, shard, faults = tf.while_loop(
            lambda done, *_: done < iterations,
            lambda done, *carry: (done + 1, *self._train(*carry)),
            (0, shard, tf.where(episodes > 0, measures[FAULTS], 0)),
        )
        return shard, measures | averages | {FAULTS: faults}

    def _train(self, shard: Shard, faults: tf.Tensor) -> tuple[Shard, tf.Tensor]:
        done = self.iterate(shard.method, shard.seed, shard.numbers, shard.iteration)
        iteration = shard.iteration + 1
        weights = self.method.weights(done.state, Hyper(shard.numbers, iteration))
        newly_broken = (shard.diverged_at == 0) & ~compiled_part(
            self.game.spec, lambda: _finite(weights)
        )
        shard = shard._replace(
            method=done.state,
            iteration=iteration,
            episodes=shard.episodes + done.episodes,
            env_steps=shard.env_steps + done.env_steps,
            diverged_at=tf.where(newly_broken, iteration, shard.diverged_at),
            totals=tree_map(lambda a, b: a + tf.cast(b, a.dtype), shard.totals, done.metrics),
            totalled=shard.totalled + 1,
        )
        return shard, faults + done.faults

    def _evaluate(
        self, state: Any, seed: tf.Tensor, numbers: Any, iteration: Any, episodes: tf.Tensor
    ) -> Metrics:
        hyper, stream = Hyper(numbers, iteration), Stream(seed, iteration, EVALUATION)
        weights = self.method.weights(state, hyper)

        def diagnose(played: Trajectory) -> Metrics:
            return self.method.diagnose(state, played, hyper) | {FAULTS: faults_in(played)}

        return evaluate(self.game, self.method, weights, stream, episodes, self.batch, diagnose)

    def _iterate(self, state: Any, seed: tf.Tensor, numbers: Any, iteration: Any) -> Iteration:
        return iterate(self.method, self.game, state, seed, Hyper(numbers, iteration))


def _layout(function: Any, *arguments: Any) -> Any:
    """A result of `function`, of which only the shapes matter."""
    if hasattr(function, "get_concrete_function"):
        return function.get_concrete_function(*arguments).structured_outputs
    return function(*arguments)


def _finite(weights: Any) -> tf.Tensor:
    """[replica]. XLA drops `check_numerics`, so the program returns a flag."""
    floats = [x for x in tf.nest.flatten(weights) if x.dtype.is_floating]
    if not floats:
        return tf.constant(True)
    # Checking them one by one would take a tenth of all the compiling.
    rows = tf.concat([tf.reshape(tf.cast(x, tf.float32), [x.shape[0], -1]) for x in floats], axis=1)
    return tf.reduce_all(tf.math.is_finite(rows), axis=1)


def _check_metrics(metrics: Metrics, measures: Metrics, replicas: int) -> None:
    for name in metrics.keys() & measures.keys():
        raise InputError(f"the method's metric {name!r} has the name of a standard column")
    for name, value in (metrics | measures).items():
        if value.shape.rank not in (1, 2, 3) or value.shape[0] != replicas:
            raise InputError(
                f"the metric {name!r} must be [replica], [replica, agent] or "
                f"[replica, agent, agent], not {value.shape}"
            )
