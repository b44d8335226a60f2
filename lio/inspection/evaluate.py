"""`lio evaluate`: fresh episodes from a checkpoint."""

from contextlib import closing
from typing import Any

import numpy as np
import pandas as pd
import tensorflow as tf

from lio.alg.core.compiling import program
from lio.alg.core.evaluation import Figures, Greedy, evaluate
from lio.alg.core.noise import FRESH, Stream
from lio.analysis.roles import roles
from lio.compute import shards
from lio.runs.columns import figure_columns, figure_names
from lio.trained.saved import Saved


def evaluation_table(
    saved: Saved, episodes: int | None = None, greedy: bool = False
) -> pd.DataFrame:
    """A row per seed, with the evaluation columns of metrics.csv and, on grids, the roles."""
    run, seeds = saved.config.run, len(saved.seeds)
    episodes = episodes or run.final_eval_episodes
    actor = Greedy(saved.method) if greedy else saved.method

    def figures_of(weights: Any, seed: tf.Tensor) -> Figures:
        stream = Stream(seed, tf.zeros_like(seed), FRESH)
        wanted = tf.constant(episodes)
        return evaluate(saved.game, actor, weights, stream, wanted, run.eval_episodes)

    compiled = program(saved.game, figures_of)
    with tf.device(saved.device.name), closing(saved.game):
        figures = [
            compiled(saved.weights(shard), tf.constant(saved.arrays["seed"][shard]))
            for shard in shards.shard_rows(seeds, min(run.shard_size or seeds, seeds))
        ]
    values, diverged_at = shards.joined(figures, seeds), saved.diverged_at
    unmarked = (diverged_at == 0) & ~np.isfinite(values["collective_return"])
    diverged_at = np.where(unmarked, max(saved.iteration, 1), diverged_at)
    columns = figure_columns(values, diverged_at)
    table = pd.DataFrame({name: columns[name] for name in figure_names(figures[0], {})})
    table.insert(0, "seed", saved.seeds)
    table.insert(1, "iteration", saved.iteration)
    table.insert(2, "episodes", episodes)
    return table.assign(**roles(table), diverged_at=np.asarray(diverged_at))
