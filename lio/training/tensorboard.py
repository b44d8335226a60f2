"""`run.tensorboard`: each column's mean over the seeds, and a histogram of their returns."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

from lio.errors import InputError
from lio.runs.metrics_file import Columns


class TensorBoard:
    def __init__(self, run_folder: Path) -> None:
        if find_spec("tensorboard") is None:
            raise InputError("run.tensorboard needs TensorBoard: pip install -e '.[tensorboard]'")
        self.folder = run_folder / "tensorboard"
        self.writer: Any = None

    def append(self, rows: Columns) -> None:
        """Seeds that went non-finite are left out."""
        self.writer = writer = self.writer or tf.summary.create_file_writer(str(self.folder))
        sound = rows["diverged_at"] == 0
        with writer.as_default(step=int(rows["iteration"][0])):
            tf.summary.scalar("non_finite_seeds", np.sum(~sound))
            for name in rows.keys() - {"seed", "iteration", "diverged_at"} if sound.any() else ():
                tf.summary.scalar(name, rows[name][sound].mean())
            tf.summary.histogram("collective_return_by_seed", rows["collective_return"][sound])
        writer.flush()

    def close(self, failed: bool) -> None:
        if self.writer:
            self.writer.close()
