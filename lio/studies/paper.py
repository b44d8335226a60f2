"""`lio reproduce`: the runs that the figures need, as jobs, and the figures drawn from them."""

import importlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import ModuleType

import pandas as pd

from lio.analysis.comparison import comparison
from lio.analysis.comparison_text import FORMATS
from lio.config import study_file
from lio.config.resolve import resolve
from lio.config.settings import Config
from lio.config.suggestions import nearest
from lio.errors import InputError
from lio.files.writing import write_text
from lio.jobs.job import Job
from lio.plot.paper.sheet import Sheet
from lio.runs.published import PAPER
from lio.studies.cells import cell
from lio.terminal import printable

FIGURES = ["exact", "ipd", "escape_room", "escape_incentives", "other_rooms", "cleanup"]
FIGURES += ["cleanup_roles", "beyond"]
EVERY_FIGURE = [*FIGURES, "field", "ssd_cleanup"]  # these two are trained only if they are named


def figures(names: Sequence[str]) -> list[ModuleType]:
    """The scripts of these figures, by name or number; of all `FIGURES`, if none is named."""
    numbered = {str(number): name for number, name in enumerate(FIGURES, start=1)}
    names = [numbered.get(name, name) for name in names] or FIGURES
    for name in set(names) - set(EVERY_FIGURE):
        raise InputError(f"there is no figure {name!r}; {nearest(name, EVERY_FIGURE)}")
    return [importlib.import_module(f"lio.plot.paper.{name}") for name in dict.fromkeys(names)]


def runs_of(scripts: Sequence[ModuleType]) -> list[str]:
    """A script's `RUNS` are names of runs, or of built-in studies whose runs it needs all of."""
    runs = []
    for name in (name for script in scripts for name in script.RUNS):
        design = None if "/" in name else study_file.from_file(name)
        whole = design and [f"{name}/{g}/{m}" for g in design.games for m in design.players(g)]
        runs += whole or [name]
    return list(dict.fromkeys(runs))


def jobs(scripts: Sequence[ModuleType], added: Sequence[str], quick: bool) -> list[Job]:
    """Return the jobs of the figures' runs, or else those of the `added` methods on their games."""
    names = runs_of(scripts)
    if added:
        whole = {name for script in scripts for name in script.RUNS}
        games = [x.rpartition("/")[0] for x in names if x.count("/") == 1 or x not in whole]
        names = [f"{game}/{x}" for game in dict.fromkeys(games) for x in study_file.names_of(added)]
    places = {name: [PAPER, *name.split("/")][-3:] for name in names}
    designs = {
        x: study_file.from_file(x).with_methods(added) for x in {x[0] for x in places.values()}
    }
    configs = {x: cell(designs[s], game, row, {}).config for x, (s, game, row) in places.items()}
    return [Job(x, _tiny(c) if quick else c, "lio.studies.job:trained") for x, c in configs.items()]


def _tiny(config: Config) -> Config:
    every = max(config.run.iterations // 1000, 1)
    sizes = {"seeds": 2, "first_seed": 0, "iterations": 4 * every, "eval_every": every}
    sizes |= {"final_eval_episodes": 10}
    return resolve(config.with_one_length(), {f"run.{key}": x for key, x in sizes.items()})


def draw(
    scripts: Sequence[ModuleType], runs: Mapping[str, Path], out: Path, quick: bool = False
) -> None:
    """Also tabulate the runs of the paper's own study. The others have their reports."""
    sheet = Sheet(runs, out, quick)
    for script in scripts:
        script.draw(sheet)
    names, tables = [name for name in runs_of(scripts) if name.count("/") == 1], []
    for game in dict.fromkeys(name.partition("/")[0] for name in names):
        own = [name for name in names if name.startswith(f"{game}/")]
        own = sorted(sheet.with_added(own), key=lambda name: not name.endswith("/lio"))
        if found := [run for name in own if (run := sheet.find(name))]:
            tables.append(comparison(found))
    if tables:
        table = pd.concat(tables)
        table["run"] += " (quick)" * quick
        for kind, suffix in [("text", "txt"), ("csv", "csv"), ("latex", "tex")]:
            write_text(out / f"table.{suffix}", FORMATS[kind](table))
        print(f"\n{FORMATS['text'](table)}")
    print(printable("\n".join(map(str, sheet.drawn))))
