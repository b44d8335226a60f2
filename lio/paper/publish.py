"""Copy finished runs into results/paper in compact form, and redraw it. For maintainers.

python -m lio.paper.publish results/reproduced/runs

The runs that a figure takes from a study are published with that study.
"""

import sys
from fnmatch import fnmatch
from pathlib import Path

from lio.errors import RunError
from lio.paper import plan
from lio.paper.reproduce import draw
from lio.plot.paper.sheet import COMMITTED, Sheet, in_study
from lio.runs.publishing import copy_tables, refuse_unless_clean
from lio.runs.run import Run

EVALUATIONS = 100
_FOR_ROLES = (
    r"(lever|waste_cleared|apples|return|given|received(_lever|_start|_door)?|probe_\w+)_\d+"
)
# The columns that the figures and docs/results.md use, by a pattern of the runs' names.
_COLUMNS = {
    "*": r"seed|iteration|episodes|env_steps|collective_return|incentives_given|diverged_at",
    "*/lio": _FOR_ROLES,
    "cleanup_10x10/lio_tuned": _FOR_ROLES,
    "ipd/*": _FOR_ROLES,
}


def publish(preset: str, run: Run) -> None:
    columns = [each for pattern, each in _COLUMNS.items() if fnmatch(preset, pattern)]
    copy_tables(run, COMMITTED / "runs" / preset, "|".join(columns), EVALUATIONS)


def main(source: Path) -> None:
    scripts = plan.figures(plan.FIGURES + plan.BENCHMARKS)
    own = [name for name in plan.presets_of(scripts) if not in_study(name)]
    presets = [name for name in own if (source / name / "run.json").exists()]
    finished = {name: run for name in presets if (run := Run(source / name)).record["finished"]}
    for run in finished.values():  # so that a refusal leaves everything as it was
        refuse_unless_clean(run, {start.get("git_commit") for start in run.record["starts"]})
    for preset, run in finished.items():
        publish(preset, run)
    draw(scripts, Sheet(COMMITTED / "runs", COMMITTED))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        main(Path(sys.argv[1]))
    except RunError as error:
        sys.exit(f"error: {error}")
