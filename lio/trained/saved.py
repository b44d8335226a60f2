"""A run's game, method and weights, restored from a checkpoint."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from lio.config.resolve import resolve
from lio.env.base_settings import InputError
from lio.storage.checkpoints import Checkpoints
from lio.storage.folder import saved_config
from lio.training import runtime


class Saved:
    """Imports the factories that the run's config names."""

    def __init__(self, run: str | os.PathLike[str], iteration: int | None = None) -> None:
        self.path = Path(run)
        config_file = saved_config(self.path)
        checkpoints = Checkpoints(self.path)
        known = checkpoints.iterations()
        if not known:
            raise InputError(f"{self.path} has no checkpoint")
        self.iteration = known[-1] if iteration is None else iteration
        if self.iteration not in known:
            raise InputError(
                f"{self.path} has no checkpoint at iteration {iteration}, only {known}"
            )
        self.arrays = checkpoints.load(self.iteration)
        self.seeds: list[int] = self.arrays["seed"].tolist()

        runtime.prepare()
        self.config = resolve(config_file, {"run.device": "auto", "run.threads": None})
        self.device = runtime.start(self.config.run)
        from lio.config.build import build

        self.game, self.method = build(self.config)
        self._initializers: dict[int, Any] = {}

    def row(self, seed: int | None) -> int:
        """Where `seed` stands in the checkpoint; None is the first."""
        if seed is not None and seed not in self.seeds:
            first, last = self.seeds[0], self.seeds[-1]
            raise InputError(f"{self.path} has no seed {seed}; its seeds are {first} to {last}")
        return 0 if seed is None else self.seeds.index(seed)

    def diverged_at(self, row: int) -> int:
        return int(self.arrays["diverged_at"][row])

    def weights(self, rows: Sequence[int] | np.ndarray) -> Any:
        """What the method plays with, a replica per row."""
        from lio.alg.core.hyper import Hyper
        from lio.training import state

        if len(rows) not in self._initializers:
            self._initializers[len(rows)] = state.initializer(self.method, len(rows))
        fresh = self._initializers[len(rows)](self.arrays["seed"][rows])
        shard = state.restored(fresh, self.arrays, np.asarray(rows))
        return self.method.weights(shard.method, Hyper(shard.numbers, shard.iteration))
