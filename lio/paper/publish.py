"""Copy finished runs into results/paper in compact form, and redraw it. For maintainers.

python -m lio.paper.publish results/reproduced/runs
"""

import json
import shutil
import sys
from pathlib import Path

import numpy as np

from lio.paper import plan
from lio.paper.reproduce import draw
from lio.plot.paper.sheet import COMMITTED, Sheet
from lio.runs.files import write_text
from lio.runs.run import Run

EVALUATIONS = 100
_ALWAYS = r"seed|iteration|episodes|collective_return|incentives_given|diverged_at"
_FOR_ROLES = r"(lever|waste_cleared|apples|return|received(_lever|_start|_door)?|probe_\w+)_\d+"


def publish(preset: str, run: Run) -> None:
    target = COMMITTED / "runs" / preset
    target.mkdir(parents=True, exist_ok=True)
    for name in ("config.yaml", "vector_field.csv"):
        if (run.path / name).exists():
            shutil.copy(run.path / name, target)
    # Commands hold the paths of whoever ran them.
    record = {key: value for key, value in run.record.items() if key != "source"}
    record["starts"] = [{**start, "command": None} for start in record["starts"]]
    write_text(target / "run.json", json.dumps(record, indent=1) + "\n")

    by_agent = preset.endswith("/lio") or preset.startswith("ipd/")
    metrics = run.metrics.filter(regex=f"^({_ALWAYS}{f'|{_FOR_ROLES}' * by_agent})$")
    iterations = np.unique(metrics["iteration"])
    kept = iterations[::-1][:: max(len(iterations) // EVALUATIONS, 1)]
    metrics = metrics[metrics["iteration"].isin(kept)].round(3)
    write_text(target / "metrics.csv", metrics.to_csv(index=False, float_format="%g", na_rep="nan"))


def main(source: Path) -> None:
    scripts = plan.figures([])
    for preset in plan.presets_of(scripts):
        if (source / preset / "run.json").exists() and Run(source / preset).record["finished"]:
            publish(preset, Run(source / preset))
    draw(scripts, Sheet(COMMITTED / "runs", COMMITTED))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
