"""Starting a job's process. Ray gets this file by value, so it uses the standard library alone."""

import io
import json
import os
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

RESULT, STOP, LOG = "result.json", "stop", "log.txt"


class Allowance(NamedTuple):
    threads: int
    memory: int  # bytes
    gpus: float = 1


class Outcome(NamedTuple):
    files: dict[str, str] | None = None  # what the job's work returned, by name
    error: str = ""
    needed: int = 0  # bytes, if it was refused for want of memory


@contextmanager
def started(
    folder: Path, payload: str, allowed: Allowance, paths: list[str], cwd: Path | None = None
) -> Iterator["subprocess.Popen[bytes]"]:
    """`paths` go first on the process's PYTHONPATH. On leaving, it is asked to save and stop."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in (RESULT, STOP):
        (folder / name).unlink(missing_ok=True)
    (folder / "job.json").write_text(payload, encoding="utf-8")
    paths = [*paths, *filter(None, [os.environ.get("PYTHONPATH")])]
    own = {"PYTHONPATH": os.pathsep.join(paths), "PYTHONUTF8": "1"}
    own |= {} if allowed.gpus else {"CUDA_VISIBLE_DEVICES": ""}
    arguments = map(str, [folder, os.getpid(), *allowed])
    command: Any = [sys.executable, "-P", "-m", "lio.jobs.process", *arguments]
    with (
        (folder / LOG).open("wb") as log,
        subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=os.environ | own, cwd=cwd
        ) as process,
    ):
        try:
            yield process
        finally:
            if process.poll() is None:  # Windows has no signal that would let it save
                (folder / STOP).touch()


def last_lines(folder: Path, count: int) -> str:
    lines = (folder / LOG).read_text(encoding="utf-8", errors="replace").splitlines()
    return "\n".join(lines[-count:])


def outcome(folder: Path, status: int) -> Outcome:
    if (folder / RESULT).exists():
        return Outcome(*json.loads((folder / RESULT).read_bytes()))
    how = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
    return Outcome(error=f"it {how}, after these lines:\n{last_lines(folder, 10)}")


def run_from_archive(archive: bytes, payload: str, allowed: Allowance) -> tuple[Any, ...]:
    """Run a job on a machine that has neither the source nor the folder of its results."""
    with tempfile.TemporaryDirectory() as scratch:
        source, folder = Path(scratch, "source"), Path(scratch, "job")
        zipfile.ZipFile(io.BytesIO(archive)).extractall(source)
        with started(folder, payload, allowed, [str(source)], source) as process:
            return tuple(outcome(folder, process.wait()))
