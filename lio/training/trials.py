"""Training that leaves no run folder, many times over in one compiled program."""

from collections.abc import Callable
from contextlib import closing

import pandas as pd
import tensorflow as tf

from lio.alg.method import Method
from lio.compute import runtime, shards
from lio.compute.runtime import Device
from lio.compute.shards import Shard
from lio.config.settings import Config
from lio.env.game import Game
from lio.training import sizing
from lio.training.program import Program
from lio.training.rows import evaluation_rows
from lio.training.workers import Workers

_STEPS_AT_ONCE = 10_000  # so that Ctrl-C is noticed


class Trials:
    """What differs from trial to trial must be in the shards, or in variables on `device`."""

    def __init__(
        self,
        config: Config,
        game: Game,
        method: Method,
        device: Device,
        start: Callable[[list[int]], Shard],
    ) -> None:
        """`start` returns the shard that has these of the `run.seeds` replicas."""
        self.run, self.game, self.start = config.run, game, start
        self.device = device._replace(names=device.names[:1])
        self.batch = config.alg.rollouts * config.alg.episodes(game.spec.max_steps)
        self.batch *= game.spec.max_steps
        size = sizing.shard_size(config, method, self.device)
        self.rows = [rows.tolist() for rows in shards.shard_rows(self.run.seeds, size)]
        with runtime.collector_paused(), tf.device(device.name), closing(game):
            example = start(self.rows[0])
            sizing.refuse_if_too_large(config, method.spec, self.device, example)
            self.program = Program(game, method, self.run, example)

    def last_evaluation(self, steps: int) -> pd.DataFrame:
        """Train from the start for so many game steps, and return a row for each seed."""
        started = [self.program.started(self.start(rows)) for rows in self.rows]
        inline = self.game.spec.on_host or not self.run.compile
        iterations, at_once = (-(-x // self.batch) for x in (steps, _STEPS_AT_ONCE))
        workers = Workers(self.program, started, self.device, inline)
        with closing(self.game), closing(workers):
            for done in range(0, iterations, at_once):
                for result in workers.submit(0, min(at_once, iterations - done)):
                    result.result()
            episodes = max(self.run.final_eval_episodes, self.run.eval_episodes)
            last, figures = zip(*(x.result() for x in workers.submit(episodes, 0)), strict=True)
        return pd.DataFrame(evaluation_rows(last, figures, self.run.seeds, 0))
