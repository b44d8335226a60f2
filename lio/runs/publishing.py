"""Copying a finished run into the repository's results, in compact form."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np

from lio.errors import RunError
from lio.runs.files import write_text
from lio.runs.run import Run

RESULTS = Path(__file__).resolve().parents[2] / "results"


def refuse_unless_clean(run: Run, commits: set[str | None]) -> None:
    """A run must have been trained by one commit, on main, with nothing edited."""
    commit = str(commits.pop())
    if commits or run.record.get("forced"):
        reason = "was resumed with other code or settings"
    elif not re.fullmatch("[0-9a-f]{40}", commit):
        reason = f"was not trained from a clean checkout (its commit is {commit})"
    elif not _is_on_main(commit):
        reason = f"was trained from {commit}, which is not on main"
    else:
        return
    raise RunError(f"{run.path} {reason}; train it again from a separate clone of main")


def _is_on_main(commit: str) -> bool:
    command = ["git", "merge-base", "--is-ancestor", commit, "main"]
    return subprocess.run(command, cwd=RESULTS, capture_output=True, check=False).returncode == 0


def copy_tables(run: Run, target: Path, columns: str, evaluations: int) -> None:
    """Copy a run without its checkpoints, and with only the columns that match this pattern."""
    target.mkdir(parents=True, exist_ok=True)
    for name in ("config.yaml", "vector_field.csv"):
        if (run.path / name).exists():
            shutil.copy(run.path / name, target)
    # Commands and folders hold the paths of whoever ran them.
    left_out = ("source", "columns", "factory_folders")
    record = {key: value for key, value in run.record.items() if key not in left_out}
    record["starts"] = [{**start, "command": None} for start in record["starts"]]
    write_text(target / "run.json", json.dumps(record, indent=1) + "\n")

    metrics = run.metrics.filter(regex=f"^({columns})$")
    iterations = np.unique(metrics["iteration"])
    kept = iterations[::-1][:: max(len(iterations) // evaluations, 1)]
    metrics = metrics[metrics["iteration"].isin(kept)].round(4)
    write_text(
        target / "metrics.csv", metrics.to_csv(index=False, float_format="%.9g", na_rep="nan")
    )
