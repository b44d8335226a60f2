"""`lio.study`: finding the runs that a study needs, training those that are missing, reporting."""

import os
from collections.abc import Sequence
from pathlib import Path

from lio.alg.registry import CEILING
from lio.analysis.experiments import as_list
from lio.compute import runtime
from lio.config import study_file
from lio.config.resolve import Overrides, Source, pairs_of
from lio.errors import InputError
from lio.files.writing import naming
from lio.jobs.driver import Driver, raise_failures
from lio.jobs.metric import refuse_unknown_metric
from lio.runs.folder import contents
from lio.runs.published import COMMITTED, PAPER
from lio.studies import report
from lio.studies.answers import Answers
from lio.studies.cells import Cell, at_other_horizon, cells, growing, of_one_game
from lio.studies.found import Found
from lio.studies.store import Store
from lio.training.interrupts import interrupts_kept

_MARK = "study.txt"


@interrupts_kept()
def study(
    file: str | os.PathLike[str] | None = None,
    overrides: Overrides = (),
    *,
    config: Source | None = None,
    out: str | os.PathLike[str] | None = None,
    games: Sequence[str] = (),
    methods: Sequence[str] = (),
    add: Sequence[str] = (),
    retrain: bool = False,
    job: tuple[int, int] | None = None,
    processes: int | None = None,
    ray: str | None = None,
    cpus: int | None = None,
    gpus: float | None = None,
) -> Path | None:
    """Do what `lio study` does, and return the path of report.html, or None for a `job`.

    Give either `file`, which is a study's file or name, or `config`, which holds one game.
    """
    if (file is None) == (config is None):
        raise InputError("name a study, or give --config a game; docs/studies.md has examples")
    runtime.prepare()  # before a user's factory imports TensorFlow
    driver = Driver(job, processes, ray, cpus, gpus)
    fixed, methods, add = pairs_of(overrides), as_list(methods), as_list(add)
    asked = of_one_game(config, fixed) if config else study_file.from_file(os.fspath(file or ""))
    name = Path(file).stem if file else next(iter(asked.games))
    whole = asked.with_methods([*(x for x in methods if x not in asked.methods), *add])
    # With --add alone, a study file's other rows are shown if they exist, and are not trained.
    chosen = study_file.names_of([*methods, *add]) if methods or (add and file) else whole.methods
    shown = cells(whole, fixed, as_list(games), chosen)
    shown = [*map(growing, shown)] if config else shown
    if not (wanted := [cell for cell in shown if cell.method in chosen]):
        raise InputError("none of those methods plays those games; give them with --add instead")

    # The paper's committed runs keep only the columns that its figures draw.
    reuses = file in study_file.built_in() and file != PAPER and not retrain
    committed = COMMITTED / name if reuses else None
    store = Store(_marked(Path(out or Path("results", f"study_{name}"))), committed)
    for cell in {x.game: x for x in wanted if x.metric and not store.find(x)}.values():
        refuse_unknown_metric(str(cell.metric), [cell.config], f"{cell.game}, metric")
    wanted.sort(key=lambda cell: -cell.options["audit_steps"])  # the longest first
    failures, page = driver.run(wanted, store), None
    if job:
        print("When every share has ended, run the same command without --job for the report.")
    else:
        found = _found(shown, store)
        sound = [run for run in found if len(run.last())]
        if config and sound and Answers(sound).finds_no_dilemma():
            second = [at_other_horizon(cell) for cell in shown if cell.method == CEILING]
            print(f"{CEILING} finds no dilemma, so it tries another horizon")
            failures |= driver.run(second, store)
            found += _found(second, store)
        page = report.write(name, found, failures, store.out)
    raise_failures(failures, "the runs")
    return page


def _found(wanted: Sequence[Cell], store: Store) -> list[Found]:
    return [Found(cell, path) for cell in wanted if (path := store.find(cell))]


def _marked(out: Path) -> Path:
    with naming(out):
        out.mkdir(parents=True, exist_ok=True)
    if contents(out) and not (out / _MARK).exists():
        raise InputError(f"{out} holds files and is no study; choose another --out")
    (out / _MARK).touch()
    return out
