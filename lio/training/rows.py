"""An evaluation's results as rows of metrics.csv."""

from collections.abc import Sequence

import numpy as np

from lio.alg.method import Metrics
from lio.compute.shards import Shard, joined
from lio.runs.columns import COUNTERS, figure_columns
from lio.runs.metrics_file import Columns


def evaluation_rows(
    shards: Sequence[Shard], figures: Sequence[Metrics], replicas: int, seconds: float
) -> Columns:
    """One row per replica. `shards` are as they were when evaluated."""
    fields = [*COUNTERS, "diverged_at"]
    rows = joined([{name: getattr(shard, name) for name in fields} for shard in shards], replicas)
    values = joined(figures, replicas)
    unmarked = (rows["diverged_at"] == 0) & ~np.isfinite(values["collective_return"])
    rows["diverged_at"] = np.where(unmarked, rows["iteration"], rows["diverged_at"])
    rows["seconds"] = np.full(replicas, round(seconds, 2))
    return rows | figure_columns(values, rows["diverged_at"])
