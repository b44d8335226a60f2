"""A job as a process: `python -m MODULE FOLDER THREADS GPUS`.

It reads FOLDER/job.json, trains in FOLDER/run, and writes its result beside them. It saves and
stops when its standard input closes, so it does not outlive whoever started it.
"""

import json
import os
import signal
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from lio.compute import runtime
from lio.compute.memory import TooLarge
from lio.config import yaml_text
from lio.config.resolve import resolve
from lio.config.settings import Config
from lio.errors import InputError
from lio.runs.files import write_text
from lio.sweep.launch import RESULT
from lio.training.interrupts import Interrupted
from lio.training.length import with_length

_USABLE = 0.8  # of a share of a GPU's memory; the driver takes some for each process


def serve(work: Callable[[Path, Config, dict[str, Any]], str]) -> None:
    """`work` gets the run's folder, its config and the rest of the job, and returns the result."""
    folder, threads, gpus = Path(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3])
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    try:
        runtime.prepare()
        if 0 < gpus < 1:
            runtime.limit_gpu_memory(_USABLE * gpus)
        job = json.loads((folder / "job.json").read_bytes())
        config = resolve(yaml_text.parse(job["config"], "job.json"), {"run.threads": threads})
        write_text(folder / RESULT, work(folder / "run", with_length(config), job))
    except Interrupted:
        sys.exit("it was interrupted, and has saved its progress")
    except (InputError, OSError) as error:
        print(*str(error).splitlines(), file=sys.stderr)
        sys.exit(TooLarge.status if isinstance(error, TooLarge) else 1)


def _stop_with_parent() -> None:
    while os.read(0, 1):
        pass
    os.kill(os.getpid(), signal.SIGTERM)
