"""One job of a sweep, as a process: `python -m lio.sweep.job FOLDER THREADS GPUS`.

It reads FOLDER/job.json, trains in FOLDER/run, and writes FOLDER/result.csv. It saves and stops
when its standard input closes, so it does not outlive whoever started it.
"""

import json
import os
import signal
import sys
import threading
from pathlib import Path

import numpy as np

from lio.compute import runtime
from lio.compute.memory import TooLarge
from lio.config import yaml_text
from lio.config.resolve import resolve
from lio.errors import InputError
from lio.runs.files import write_text
from lio.runs.folder import claim
from lio.runs.tables import read_table
from lio.training.interrupts import Interrupted
from lio.training.length import with_length
from lio.training.train import train_in

EVALUATIONS = 50  # that a result keeps
_USABLE = 0.8  # of a share of a GPU's memory; the driver takes some for each process


def main(folder: Path, threads: int, gpus: float) -> None:
    """`gpus` is below 1 where the job has only a share of one."""
    runtime.prepare()
    if 0 < gpus < 1:
        runtime.limit_gpu_memory(_USABLE * gpus)
    job = json.loads((folder / "job.json").read_bytes())
    config = resolve(yaml_text.parse(job["config"], "job.json"), {"run.threads": threads})
    config = with_length(config)
    with claim(folder / "run", resume=True) as run:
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
    write_text(folder / "result.csv", table.to_csv(index=False, float_format="%.7g", na_rep="nan"))


def _stop_with_parent() -> None:
    while os.read(0, 1):
        pass
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    try:
        main(Path(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3]))
    except (InputError, OSError, Interrupted) as error:
        print(*str(error).splitlines(), file=sys.stderr)
        sys.exit(TooLarge.status if isinstance(error, TooLarge) else 1)
