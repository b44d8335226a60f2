"""A job as a process: `python -m lio.jobs.process FOLDER PARENT THREADS BYTES GPUS`.

It reads FOLDER/job.json, trains in FOLDER/run, and writes its outcome beside them. It saves and
stops when it is asked to, or when its parent is gone.
"""

import json
import os
import pkgutil
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from pathlib import Path

import psutil

from lio.compute import memory, runtime
from lio.config.resolve import resolve
from lio.errors import InputError, RunError
from lio.files import yaml_text
from lio.files.writing import write_text
from lio.jobs.launch import RESULT, STOP, Outcome
from lio.runs.provenance import COMMIT
from lio.training.interrupts import Interrupted
from lio.training.length import with_length

_USABLE = 0.8  # of a part of a GPU's memory; the driver takes some for each process
_FRAMES = 4  # of a traceback


def main(folder: Path, threads: int, gpus: float) -> Outcome:
    job = json.loads((folder / "job.json").read_bytes())
    os.environ[COMMIT] = job["commit"] or ""
    try:
        runtime.prepare()
        if 0 < gpus < 1:
            runtime.limit_gpu_memory(_USABLE * gpus)
        config = resolve(yaml_text.parse(job["config"], "job.json"), {"run.threads": threads})
        work = pkgutil.resolve_name(job["work"])
        return Outcome(work(folder / "run", with_length(config), **job["options"]))
    except Interrupted:
        return Outcome(error="it was interrupted, and has saved its progress")
    except (InputError, RunError, OSError) as error:
        return Outcome(error=str(error), needed=getattr(error, "needed", 0))
    except Exception as error:
        traceback.print_exc()
        return Outcome(error=_with_its_place(error))


def _with_its_place(error: Exception) -> str:
    """Name the last calls outside the installed libraries, by their paths in the copied source."""
    source = sys.path[0] + os.sep
    frames = [x for x in traceback.extract_tb(error.__traceback__) if x.filename.startswith(source)]
    lines = [*traceback.format_exception_only(error), *traceback.format_list(frames[-_FRAMES:])]
    return "".join(lines).replace(source, "").strip()


def _stop_when_asked(folder: Path, parent: int) -> None:
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.status() != psutil.STATUS_ZOMBIE and not (folder / STOP).exists():
            time.sleep(0.2)
    signal.raise_signal(signal.SIGTERM)  # unlike `os.kill`, this reaches a handler on Windows too


if __name__ == "__main__":
    place, parent, threads, os.environ[memory.ALLOWANCE], gpus = sys.argv[1:]
    threading.Thread(target=_stop_when_asked, args=(Path(place), int(parent)), daemon=True).start()
    write_text(Path(place, RESULT), json.dumps(main(Path(place), int(threads), float(gpus))))
