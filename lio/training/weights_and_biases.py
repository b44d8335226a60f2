"""`run.wandb`: a run of Weights & Biases for each seed, in a group for the run folder.

One of its own sweeps allows a single run to each trial, so there the seeds' means are logged.
"""

import hashlib
import os
from importlib.util import find_spec
from typing import Any

from lio.config.settings import Config
from lio.errors import InputError
from lio.runs.folder import RunFolder
from lio.runs.metrics_file import Columns

MAX_SEEDS = 200  # each has a connection and a folder of its own


class WeightsAndBiases:
    def __init__(self, config: Config, folder: RunFolder) -> None:
        if find_spec("wandb") is None:
            raise InputError("run.wandb needs Weights & Biases: pip install -e '.[wandb]'")
        if config.run.seeds > MAX_SEEDS:
            raise InputError(f"run.wandb logs at most {MAX_SEEDS} seeds, not {config.run.seeds:,}")
        self.config, self.folder = config, folder
        self.runs: dict[int, Any] = {}

    def append(self, rows: Columns) -> None:
        if os.environ.get("WANDB_SWEEP_ID"):
            self._append_means(rows)
            return
        for index, seed in enumerate(rows["seed"].tolist()):
            if seed not in self.runs:
                self.runs[seed] = self._started(seed)
            row = {name: values[index].item() for name, values in rows.items() if name != "seed"}
            self.runs[seed].log(row)

    def _append_means(self, rows: Columns) -> None:
        import wandb

        if wandb.run is None:  # a run that the user has begun is theirs to finish
            self.runs[0] = wandb.init(config=self.config.as_dict(), dir=self.folder.path.resolve())
        run: Any = wandb.run
        run.log({name: values.mean().item() for name, values in rows.items() if name != "seed"})

    def close(self, failed: bool) -> None:
        while self.runs:
            self.runs.popitem()[1].finish(exit_code=int(failed))

    def _started(self, seed: int) -> Any:
        import wandb

        # A folder that is resumed has the same group, and so goes on in the same runs.
        path, began = self.folder.path.resolve(), self.folder.record["starts"][0]["time"]
        identity = hashlib.sha256(ascii([str(path), began]).encode()).hexdigest()[:8]
        run = wandb.init(
            project=self.config.run.wandb,
            group=f"{path.name}-{identity}",
            name=f"{path.name} seed {seed}",
            id=f"{identity}-{seed}",
            config=self.config.as_dict() | {"seed": seed},
            dir=path,
            resume="allow",
            reinit="create_new",
            settings=wandb.Settings(silent=True, console="off", x_disable_stats=True),
        )
        run.define_metric("*", step_metric="iteration")
        return run
