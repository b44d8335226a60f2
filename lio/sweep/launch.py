"""Starting a job's process. Ray gets this file by value, so it uses the standard library alone."""

import io
import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

RESULT = "result.txt"


def start(
    folder: Path,
    payload: str,
    threads: int,
    paths: list[str],
    cwd: Path | None = None,
    gpus: float = 1,
    variables: dict[str, str] | None = None,
) -> "subprocess.Popen[bytes]":
    """`paths` go first on the process's PYTHONPATH."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "job.json").write_text(payload, encoding="utf-8")
    paths = [*paths, *filter(None, [os.environ.get("PYTHONPATH")])]
    own = {"PYTHONPATH": os.pathsep.join(paths), "PYTHONUTF8": "1"} | (variables or {})
    own |= {} if gpus else {"CUDA_VISIBLE_DEVICES": ""}
    module = json.loads(payload)["module"]
    with (folder / "log.txt").open("wb") as log:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", module, str(folder), str(threads), str(gpus)],
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            env=os.environ | own,
            cwd=cwd,
        )


def outcome(folder: Path, status: int) -> tuple[str | None, str]:
    """The result, or else None and the reason."""
    if status == 0:
        return (folder / RESULT).read_text(encoding="utf-8"), ""
    lines = (folder / "log.txt").read_text(encoding="utf-8", errors="replace").splitlines()
    return None, lines[-1] if lines and status > 0 else f"it was killed by signal {-status}"


def run_from_archive(
    archive: bytes, payload: str, threads: int, gpus: float = 1
) -> tuple[str | None, str]:
    """Run a job on a machine that has neither the source nor the sweep's folder."""
    with tempfile.TemporaryDirectory() as scratch:
        source, folder = Path(scratch, "source"), Path(scratch, "job")
        zipfile.ZipFile(io.BytesIO(archive)).extractall(source)
        with start(folder, payload, threads, [str(source)], source, gpus) as process:
            return outcome(folder, process.wait())
