"""One job of a sweep: a run with some variants, whose result is their metrics as CSV."""

from pathlib import Path
from typing import Any

import numpy as np

from lio.config.settings import Config
from lio.runs.folder import claim
from lio.runs.tables import read_table
from lio.sweep.process import serve
from lio.training.train import train_in

EVALUATIONS = 50  # that a result keeps


def work(path: Path, config: Config, job: dict[str, Any]) -> str:
    with claim(path, resume=True) as run:
        config = run.continuation(config, force=not run.record.get("finished"))
        config = config.completed()
        if not run.record.get("finished"):
            train_in(run, config, list(job["variants"].values()))
        table = read_table(run.path / "metrics.csv", ["variant", "seed", "iteration"])

    iterations = np.unique(table["iteration"])[::-1]
    table = table[table["iteration"].isin(iterations[:: max(len(iterations) // EVALUATIONS, 1)])]
    table.insert(0, "combination", np.array(list(job["variants"]))[table.pop("variant")])
    threshold = run.record["game"]["success_above"]
    table.insert(1, "success_above", np.nan if threshold is None else threshold)
    return table.to_csv(index=False, float_format="%.7g", na_rep="nan")


if __name__ == "__main__":
    serve(work)
