"""Running a command on a run with the copy of the source that it keeps."""

import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from lio.errors import InputError
from lio.runs import archive
from lio.runs.checkpoints import Checkpoints
from lio.runs.run import read_record


def run_with_own_code(run: Path, iteration: int | None, command: list[str]) -> None:
    """Run `lio COMMAND... RUN` in another process, with the code that made that checkpoint."""
    starts, reached = read_record(run)["starts"], Checkpoints(run).chosen(iteration)
    maker = [starts[0], *(start for start in starts if start["iteration"] < reached)][-1]
    copy = run / f"source_{maker.get('source_hash')}.zip"
    if maker.get("source_hash") == read_record(run)["source_hash"]:
        copy = run / archive.NAME
    with tempfile.TemporaryDirectory() as source:
        try:
            with zipfile.ZipFile(copy) as zipped:
                zipped.extractall(source)
        except (OSError, zipfile.BadZipFile):
            raise InputError(
                f"{run} has no whole copy of the source of iteration {reached:,}; "
                f"its git commit was {maker.get('git_commit')}"
            ) from None
        paths = os.pathsep.join([source, *filter(None, [os.environ.get("PYTHONPATH")])])
        arguments = [sys.executable, "-P", "-m", "lio", *command, str(run.resolve())]
        # It starts among the copies, so that a game's relative paths lead to the data of the time.
        if status := subprocess.call(arguments, cwd=source, env=os.environ | {"PYTHONPATH": paths}):
            raise InputError(f"the run's own code ended with exit status {status}")
