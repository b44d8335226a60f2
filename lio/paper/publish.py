"""Copy finished runs into results/paper in compact form, and redraw it. For maintainers.

python -m lio.paper.publish results/reproduced/runs
"""

import json
import re
import shutil
import subprocess
import sys
from fnmatch import fnmatch
from pathlib import Path

import numpy as np

from lio.errors import RunError
from lio.paper import plan
from lio.paper.reproduce import draw
from lio.plot.paper.sheet import COMMITTED, Sheet
from lio.runs.files import write_text
from lio.runs.run import Run

EVALUATIONS = 100
_FOR_BENCHMARKS = (
    r"(net_return|return|charged)_\d+|transfers|cooperation|own_coin_share|sustainability|peace"
)
_FOR_ROLES = (
    r"(lever|waste_cleared|apples|return|given|received(_lever|_start|_door)?|probe_\w+)_\d+"
)
# The columns that the figures and docs/results.md use, by a pattern of the runs' names.
_COLUMNS = {
    "*": r"seed|iteration|episodes|env_steps|collective_return|incentives_given|diverged_at",
    "[!f]*/lio": _FOR_ROLES,
    "cleanup_10x10/lio_tuned": _FOR_ROLES,
    "ipd/*": _FOR_ROLES,
    "ssd_cleanup/*": _FOR_BENCHMARKS,
    "ssd_cleanup/lio_auto": _FOR_ROLES,
    "field/harvest_12/lio_auto": r"(share|meta_gradient_snr)_\d+",
}


def clean_commit(run: Run) -> str:
    return refuse_unless_clean(run, {start.get("git_commit") for start in run.record["starts"]})


def refuse_unless_clean(run: Run, commits: set[str | None]) -> str:
    """Return the commit that trained a run. It must be one commit, on main, with nothing edited."""
    commit = str(commits.pop())
    if commits or run.record.get("forced"):
        reason = "was resumed with other code or settings"
    elif not re.fullmatch("[0-9a-f]{40}", commit):
        reason = f"was not trained from a clean checkout (its commit is {commit})"
    elif not _is_on_main(commit):
        reason = f"was trained from {commit}, which is not on main"
    else:
        return commit
    raise RunError(f"{run.path} {reason}; train it again from a separate clone of main")


def _is_on_main(commit: str) -> bool:
    command = ["git", "merge-base", "--is-ancestor", commit, "main"]
    return subprocess.run(command, cwd=COMMITTED, capture_output=True, check=False).returncode == 0


def publish(preset: str, run: Run) -> None:
    clean_commit(run)
    columns = [each for pattern, each in _COLUMNS.items() if fnmatch(preset, pattern)]
    columns += [_FOR_BENCHMARKS] * bool(plan.field_game(preset))
    copy_tables(run, COMMITTED / "runs" / preset, "|".join(columns), EVALUATIONS)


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


def main(source: Path) -> None:
    scripts = plan.figures(plan.FIGURES + plan.BENCHMARKS)
    presets = [name for name in plan.presets_of(scripts) if (source / name / "run.json").exists()]
    finished = {name: run for name in presets if (run := Run(source / name)).record["finished"]}
    for run in finished.values():  # so that a refusal leaves everything as it was
        clean_commit(run)
    for preset, run in finished.items():
        publish(preset, run)
    sheet = Sheet(COMMITTED / "runs", COMMITTED)
    draw({name: each for name, each in scripts.items() if any(map(sheet.find, each.RUNS))}, sheet)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        main(Path(sys.argv[1]))
    except RunError as error:
        sys.exit(f"error: {error}")
