"""Train what is missing, then draw."""

import math
from datetime import timedelta
from pathlib import Path
from types import ModuleType

import pandas as pd

from lio.compute import runtime
from lio.paper import plan
from lio.plot.comparison import comparison
from lio.plot.comparison_text import FORMATS
from lio.plot.experiments import Experiment
from lio.plot.paper.sheet import Sheet, in_study
from lio.runs.checkpoints import Checkpoints
from lio.runs.files import write_text
from lio.runs.folder import is_finished_or_set_aside
from lio.terminal import printable
from lio.training.train import train


def runs_in(out: Path, quick: bool) -> Path:
    """Quick runs stand apart, so that they never displace full ones or pass for them."""
    return out / ("quick_runs" if quick else "runs")


def train_missing(presets: list[str], out: Path, quick: bool) -> None:
    runs, seconds = runs_in(out, quick), {}
    for preset in presets:
        config, folder = plan.config_of(preset, quick), runs / preset
        if not is_finished_or_set_aside(folder, config, out / "set_aside" / preset):
            done = max(Checkpoints(folder).iterations(), default=0)
            seconds[preset] = plan.seconds(preset, config, runtime.usable_cores(), done)
    print(f"{len(presets) - len(seconds)} of {len(presets)} runs are done", flush=True)
    for preset in list(seconds):
        left = timedelta(minutes=math.ceil(sum(seconds.values()) / 60))
        print(f"\n{preset}; about {left} to go for the {len(seconds)} left", flush=True)
        train(plan.config_of(preset, quick).with_one_length(), out=runs / preset, resume=True)
        del seconds[preset]

    exact = runs / "ipd" / "exact_lio"
    if "ipd/exact_lio" in presets and not (exact / "vector_field.csv").exists():
        runtime.prepare()
        from lio.paper.vector_field import vector_field

        write_text(
            exact / "vector_field.csv", vector_field().to_csv(index=False, float_format="%.4g")
        )


def draw(scripts: dict[str, ModuleType], sheet: Sheet) -> None:
    for script in scripts.values():
        script.draw(sheet)
    presets = [name for name in plan.presets_of(scripts) if not in_study(name)]  # see their reports
    found = [run for preset in presets if (run := sheet.find(preset))]
    games = dict.fromkeys(run.label.partition("/")[0] for run in found)
    tables = [
        comparison(sorted((r for r in found if r.label.startswith(f"{game}/")), key=_lio_first))
        for game in games
    ]
    if tables:
        table = pd.concat(tables)
        table["run"] += " (quick)" * sheet.quick
        for kind, suffix in [("text", "txt"), ("csv", "csv"), ("latex", "tex")]:
            write_text(sheet.out / f"table.{suffix}", FORMATS[kind](table))
        print(f"\n{FORMATS['text'](table)}")
    print(printable("\n".join(map(str, sheet.drawn))))


def _lio_first(run: Experiment) -> bool:
    return not run.label.endswith("/lio")
