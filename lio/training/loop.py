"""The training loop: Python wakes between chunks of iterations to log, show progress and save."""

import time
import warnings
from concurrent.futures import Future
from contextlib import closing
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from lio.compat.checkpoints import changes_on_resuming
from lio.compute import compile_cache, shards
from lio.compute.runtime import Device
from lio.compute.shards import Shard
from lio.config.settings import Config
from lio.errors import GameError, InputError
from lio.runs import provenance
from lio.runs.columns import column_names
from lio.runs.folder import RunFolder
from lio.runs.metrics_file import Columns, MetricsFile
from lio.terminal import printable
from lio.trained.saved import keep_copies, seat_sources
from lio.trained.seating import build_seated
from lio.training import rows, sizing
from lio.training.callback import Callback, asks_to_stop
from lio.training.interrupts import Interrupted, deferred_signals
from lio.training.loggers import Loggers
from lio.training.program import Program
from lio.training.progress import Progress
from lio.training.replicas import Replicas, Variants
from lio.training.workers import Result, Workers

CHUNK_SECONDS = 1.0  # between looks at progress and Ctrl-C; results do not depend on it
SAVE_SECONDS = 20.0


class _Chunk(NamedTuple):
    evaluates: bool  # at its start
    start: int
    end: int
    results: list[Future[Result]]


class _Stopped(Exception):
    """The callback has asked to stop, and the run is saved."""


def chunk_seconds(turns: int) -> float:
    """How long a chunk lasts if `turns` shards share each thread.

    A call of the program has a fixed cost of up to tens of milliseconds, so each should last a
    quarter of a second. The limit keeps the wait for Ctrl-C or SIGTERM, two chunks, to 20 seconds.
    """
    return CHUNK_SECONDS * min(max(turns / 4, 1), 10)


class Training:
    def __init__(
        self,
        config: Config,
        folder: RunFolder,
        device: Device,
        progress: Progress,
        variants: Variants = (),
        callback: Callback | None = None,
    ):
        """Build everything, and restore the last checkpoint. Nothing is written until all fits."""
        self.folder, self.device, self.progress = folder, device, progress
        if variants and config.run.wandb:
            raise InputError("run.wandb logs single runs; a sweep's metrics are in its own folder")
        self.loggers, self.callback = Loggers(config, folder), callback
        sources = seat_sources(config, folder.path)
        self.replicas = replicas = Replicas(config, variants)
        game, method = build_seated(replicas.guarded(config), sources)
        if game.spec.agent_order:
            config = config.updated("env", agent_order=tuple(game.spec.agent_order))
        config = self._sized_afresh_if_moved(config)
        everyone = config.updated("run", seeds=replicas.count)
        size = sizing.shard_size(everyone, method, device)
        config = config.updated("run", shard_size=config.run.shard_size or size)
        self.run, self.alg = config.run, config.alg

        fresh = shards.initializer(method, size)
        sizing.refuse_if_too_large(everyone, method.spec, device, fresh.structured_outputs)
        seed_rows = shards.shard_rows(replicas.count, size)
        self.shards: list[Shard] = []
        for r in seed_rows:
            shard = fresh(tf.constant(replicas.seed[r]))
            own = {name: tf.constant(x[r]) for name, x in replicas.numbers.items()}
            self.shards.append(shard._replace(numbers=shard.numbers | own))
        self.game = game
        with tf.device(device.name), closing(game):
            game.warn_if_unrepeatable()
            self.program = Program(game, method, self.run, self.shards[0])
        self.shards = list(map(self.program.started, self.shards))
        columns = column_names(self.program.measures_layout, self.program.metrics_layout)
        columns = [*replicas.columns, *columns]

        self.iteration, seconds, logged = 0, 0.0, 0
        if saved := folder.checkpoints.iterations():
            arrays = folder.checkpoints.load(saved[-1])
            self.shards = [
                shards.restored(shard, arrays, r)
                for shard, r in zip(self.shards, seed_rows, strict=True)
            ]
            self.iteration, seconds, logged = (
                saved[-1],
                arrays["seconds"].item(),
                arrays["rows"].item(),
            )
            progress.say(f"resuming from iteration {self.iteration:,}")
            for change in changes_on_resuming(arrays):
                warnings.warn(printable(f"{folder.path} {change}"), stacklevel=1)
        elif (folder.path / "metrics.csv").exists():
            raise InputError(f"{folder.path} has metrics but no checkpoint to resume from")

        facts = {"optimum": game.spec.optimum, "success_above": game.spec.success_above}
        folder.keep_final_evaluations(self.iteration, columns[: columns.index("iteration") + 1])
        folder.record["columns"] = columns
        folder.begin(config, provenance.this_start(device.description, self.iteration), facts)
        self.clock_zero = time.monotonic() - seconds
        self.diverged: set[int] = set()
        if not saved:
            keep_copies(sources, folder.path)
            self._save(0)
        self.metrics = MetricsFile(folder.path / "metrics.csv", columns, self.iteration, logged)

    def _sized_afresh_if_moved(self, config: Config) -> Config:
        """A shard size that was chosen for one device may not fit another. A user's own stays."""
        record, here = self.folder.record, self.device.description
        record.setdefault("sizes_shards", bool(record["starts"]) or not config.run.shard_size)
        before = record["starts"][-1]["device"] if record["starts"] else here
        same = before == here or (before.startswith("CPU") and here.startswith("CPU"))
        if same or not record["sizes_shards"]:
            return config
        self.progress.say(f"the run was on {before}, so run.shard_size is chosen afresh")
        return config.updated("run", shard_size=None)

    def train(self) -> None:
        """Train to the end, or to a signal, which is raised as `Interrupted` after saving."""
        try:
            with closing(self.game), self.loggers.closing(ends_well=_Stopped):
                self._train()
        except _Stopped:
            self.progress.say(f"the callback stopped the run at iteration {self.iteration:,}")
        except GameError as error:
            self._checkpoint()
            error.add_note(  # apart from the cause, because sweeps and studies resume unasked
                f"saved at iteration {self.iteration:,}; add --resume to go on, "
                "and --force too if you have edited the game"
            )
            raise

    def _train(self) -> None:
        run = self.run
        inline = self.game.spec.on_host or not run.compile
        workers = Workers(self.program, self.shards, self.device, inline)
        with deferred_signals() as signals, closing(workers):
            # An empty first call compiles, and keeps that time out of the speed.
            self._wait(workers.submit(0, 0))
            compile_cache.sign_new_entries()
            if not self.game.spec.on_host:  # there the parts compile in the first real chunk
                self.progress.reached(self.iteration)

            queue: list[_Chunk] = []
            planned, length = self.iteration, 1
            seconds = chunk_seconds(workers.turns)
            saved_at = woke_at = time.monotonic()
            while queue or (planned < run.iterations and not signals):
                # One chunk computes while the one before it is logged.
                while len(queue) < 2 - inline and planned < run.iterations and not signals:
                    queue.append(self._submit(workers, planned, length))
                    planned = queue[-1].end
                if not queue:
                    break
                chunk = queue.pop(0)
                self._collect(chunk)
                now = time.monotonic()
                fitting = (chunk.end - chunk.start) * seconds / max(now - woke_at, 1e-6)
                length, woke_at = max(1, int(min(fitting, 2 * length))), now
                if self.iteration % run.keep_every == 0 or now - saved_at > SAVE_SECONDS:
                    self._checkpoint()
                    saved_at = time.monotonic()

            self._checkpoint()
            if self.iteration < run.iterations:
                message = f"saved at iteration {self.iteration:,}; add --resume to go on"
                raise Interrupted(f"{self.folder.path}: {message}", signals[0])
            final = max(run.final_eval_episodes, run.eval_episodes)
            last = self._log(self._wait(workers.submit(final, 0)))
            self.metrics.sync()
            self.folder.finish(self.iteration)
            asks_to_stop(self.callback, last)

    def _submit(self, workers: Workers, start: int, length: int) -> _Chunk:
        run = self.run
        stops = [(start // every + 1) * every for every in (run.eval_every, run.keep_every)]
        end = min(start + length, run.iterations, *stops)
        evaluates = start % run.eval_every == 0
        episodes = run.eval_episodes if evaluates else 0
        return _Chunk(evaluates, start, end, workers.submit(episodes, end - start))

    def _collect(self, chunk: _Chunk) -> None:
        results = self._wait(chunk.results)
        if chunk.evaluates:
            self._call_back(self._log(results))
        self.shards, self.iteration = [result.shard for result in results], chunk.end
        self.progress.reached(self.iteration)
        if chunk.start == 0:
            self._warn_of_other_length()

    def _call_back(self, new: Columns) -> None:
        """If the callback stops the run or fails, save the very state that it was told of."""
        try:
            if asks_to_stop(self.callback, new):
                raise _Stopped
        except Exception:
            self.metrics.sync()
            self._save(self.metrics.rows - self.replicas.count)  # resuming evaluates it again
            raise

    def _warn_of_other_length(self) -> None:
        """Only a real iteration shows how many rollouts a method plays."""
        each = self.alg.episodes(self.game.spec.max_steps)
        rollouts = int(self.shards[0].episodes[0]) // (self.iteration * each)
        if self.run.steps and rollouts != self.alg.rollouts:
            warnings.warn(
                f"this method plays {rollouts} rollouts in an iteration, and run.steps was divided "
                f"among {self.alg.rollouts}; give its Settings `rollouts = {rollouts}`",
                stacklevel=1,
            )

    def _wait(self, results: list[Future[Result]]) -> list[Result]:
        return [result.result() for result in results]

    def _log(self, results: list[Result]) -> Columns:
        self.folder.refuse_if_lost()
        figures = [result.figures for result in results]
        new = rows.evaluation_rows(self.shards, figures, self.replicas.count, self._seconds())
        self.metrics.append(new | self.replicas.columns)
        self.loggers.append(new)
        broken = new["diverged_at"] > 0
        for seed, at in zip(new["seed"][broken], new["diverged_at"][broken], strict=True):
            if seed not in self.diverged:
                self.progress.say(f"seed {seed} went non-finite at iteration {at:,}")
                self.diverged.add(seed)
        sound = new["collective_return"][~broken]
        self.progress.current_return = float(sound.mean()) if len(sound) else np.nan
        return {name: new[name] for name in self.metrics.columns if name in new}

    def _checkpoint(self) -> None:
        compile_cache.sign_new_entries()
        self.metrics.sync()
        self._save(self.metrics.rows)

    def _save(self, logged: int) -> None:
        self.folder.refuse_if_lost()
        arrays = shards.joined(self.shards, self.replicas.count)
        arrays |= {"seconds": np.array(self._seconds()), "rows": np.array(logged)}
        ends, every = self.folder.record.get("ends", []), self.run.keep_every
        self.folder.checkpoints.save(self.iteration, arrays, lambda i: i % every == 0 or i in ends)

    def _seconds(self) -> float:
        return time.monotonic() - self.clock_zero
