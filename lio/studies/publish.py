"""Copy a built-in study's finished runs into results/studies, in compact form. For maintainers.

python -m lio.studies.publish NAME FOLDER

It then redraws the figures in results/paper. Without arguments it only records the source as
shipped, which a change to alg/, env/ or examples/ needs if the committed runs are to stand.
"""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

from lio.config.study_file import built_in
from lio.errors import RunError
from lio.files.writing import write_text
from lio.runs.provenance import hash_of
from lio.runs.published import COMMITTED, FIGURES, SHIPPED_SOURCE, runs_in
from lio.runs.run import Run
from lio.studies import findings, paper

_COLUMNS = (
    r"seed|iteration|episodes|env_steps|collective_return|incentives_given|diverged_at"
    r"|cooperation|own_coin_share|sustainability|(net_)?return_\d+"
    r"|(given|received(_lever|_start|_door)?|charged|lever|waste_cleared|apples|probe_\w+)_\d+"
)
_EVALUATIONS = 100


def main(name: str, folder: Path) -> None:
    runs = {x: Run(path) for x, path in runs_in(folder / "runs").items() if x.count("/") == 1}
    runs = {x: run for x, run in runs.items() if run.record.get("finished")}
    for run in runs.values():  # so that a refusal leaves everything as it was
        _refuse_unless_clean(run)
    for place, run in runs.items():
        _copy_tables(run, COMMITTED / name / place)
    record_source()
    paper.draw(paper.figures(paper.EVERY_FIGURE), runs_in(COMMITTED), FIGURES)


def record_source() -> None:
    root = COMMITTED.parents[1]
    files = {
        x.relative_to(root).as_posix(): x
        for top in ("alg", "env")
        for x in (root / top).rglob("*.py")
    }
    files |= {path.name: path for path in root.glob("examples/*.py")}
    hashes = {name: hash_of(path) for name, path in sorted(files.items())}
    write_text(SHIPPED_SOURCE, json.dumps(hashes, indent=1) + "\n")


def _refuse_unless_clean(run: Run) -> None:
    """A run must have been trained by one commit, on main, with nothing edited."""
    commit, *others = {str(start.get("git_commit")) for start in run.record["starts"]}
    on_main = ["git", "merge-base", "--is-ancestor", commit, "main"]
    if others or run.record.get("forced"):
        reason = "was resumed with other code or settings"
    elif not re.fullmatch("[0-9a-f]{40}", commit):
        reason = f"was not trained from a clean checkout (its commit is {commit})"
    elif subprocess.run(on_main, cwd=COMMITTED, capture_output=True, check=False).returncode:
        reason = f"was trained from {commit}, which is not on main"
    else:
        return
    raise RunError(f"{run.path} {reason}; train it again from a separate clone of main")


def _copy_tables(run: Run, target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True)
    for name in ("config.yaml", "vector_field.csv", findings.NAME):
        if (run.path / name).exists():
            shutil.copy(run.path / name, target)
    # Commands and folders hold the paths of whoever ran them.
    record = {k: x for k, x in run.record.items() if k not in ("columns", "factory_folders")}
    record["starts"] = [{**start, "command": None} for start in record["starts"]]
    write_text(target / "run.json", json.dumps(record, indent=1) + "\n")

    metrics = run.metrics.filter(regex=f"^({_COLUMNS})$")
    iterations = np.unique(metrics["iteration"])
    kept = iterations[::-1][:: max(len(iterations) // _EVALUATIONS, 1)]
    metrics = metrics[metrics["iteration"].isin(kept)].round(4)
    text = metrics.to_csv(index=False, float_format="%.9g", na_rep="nan")
    write_text(target / "metrics.csv", text)


if __name__ == "__main__":
    if len(sys.argv) == 1:
        record_source()
        sys.exit()
    if len(sys.argv) != 3 or sys.argv[1] not in built_in():
        sys.exit(__doc__)
    try:
        main(sys.argv[1], Path(sys.argv[2]))
    except RunError as error:
        sys.exit(f"error: {error}")
