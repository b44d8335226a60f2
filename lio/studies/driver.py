"""`lio.study`: finding the runs that a study needs, training those that are missing, reporting."""

import json
import os
import shutil
import time
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path

from lio.compute import runtime
from lio.config.resolve import Overrides, Source, pairs_of
from lio.errors import InputError
from lio.plot.experiments import as_list
from lio.runs.archive import SWEEP_DATA_BYTES, source_archive
from lio.runs.checkpoints import Checkpoints
from lio.runs.files import naming, write_text
from lio.runs.folder import RunFolder, contents, is_finished_or_set_aside, set_aside
from lio.runs.provenance import factory_folders, git_commit
from lio.runs.publishing import RESULTS
from lio.studies import design, findings, report
from lio.studies.answers import Found
from lio.studies.design import Cell
from lio.sweep.driver import SCRATCH
from lio.sweep.executors import Local, OnRay, executor
from lio.sweep.launch import RESULT
from lio.sweep.metric import refuse_unknown_metric
from lio.sweep.plan import share
from lio.terminal import printable
from lio.training.interrupts import interrupts_kept

COMMITTED = RESULTS / "studies"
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
    fixed, methods, add = pairs_of(overrides), as_list(methods), as_list(add)
    asked = design.of_one_game(config, fixed) if config else design.from_file(os.fspath(file or ""))
    name = Path(file).stem if file else next(iter(asked.games))
    folder = Path(out or Path("results", f"study_{name}"))
    workers = executor(folder / SCRATCH, processes, ray, cpus, gpus)
    whole = design.with_methods(asked, [*(x for x in methods if x not in asked.methods), *add])
    # With --add alone, a study file's other rows are shown if they exist, and are not trained.
    chosen = design.names_of([*methods, *add]) if methods or (add and file) else whole.methods
    cells = design.cells(whole, fixed, as_list(games), chosen)
    if not (wanted := [cell for cell in cells if cell.method in chosen]):
        raise InputError("none of those methods plays those games; give them with --add instead")

    runs = Runs(folder, COMMITTED / name if file in design.built_in() and not retrain else None)
    failures = runs.train(share(wanted, *job) if job else wanted, workers)
    page = None
    if job:
        print("When every share has ended, run the same command without --job for the report.")
    elif found := [Found(cell, path) for cell in cells if (path := runs.find(cell))]:
        page = report.write(name, found, folder)
    if failures:
        count = f"{len(failures)} of the runs failed; the same command tries them again"
        raise OSError(printable("\n  ".join([count, *failures])))
    return page


class Runs:
    """A study's folder, whose runs are ordinary run folders, at runs/GAME/METHOD."""

    def __init__(self, out: Path, committed: Path | None) -> None:
        self.out, self.committed = out, committed
        self.trained: set[str] = set()  # by the frozen source, whatever was edited meanwhile
        with naming(out):
            out.mkdir(parents=True, exist_ok=True)
        if contents(out) and not (out / _MARK).exists():
            raise InputError(f"{out} holds files and is no study; choose another --out")
        (out / _MARK).touch()

    def find(self, cell: Cell, explain: bool = False) -> Path | None:
        """Return the folder of a run that is just what `cell` asks for, if there is one."""
        if cell.name in self.trained:
            return self.out / "runs" / cell.name
        places = [self.out / "runs", *filter(None, [self.committed])]
        for path in (place / cell.name for place in places):
            if found := findings.read(path):
                reasons = RunFolder(path).differences(cell.config)
                if found.iteration != cell.config.run.iterations:
                    reasons = reasons or [f"it has {found.iteration:,} iterations"]
                if cell.audit_steps not in (0, found.audit_steps):
                    reasons.append(f"it has no audit of {cell.audit_steps:,} steps")
                if not reasons:
                    return path
                if explain and not path.is_relative_to(self.out):
                    print(printable(f"the committed {cell.name} differs: {'; '.join(reasons)}"))
        return None

    def train(self, cells: list[Cell], workers: Local | OnRay) -> list[str]:
        """Return a line for each cell that failed."""
        missing = [cell for cell in cells if not self.find(cell, explain=True)]
        done, began, failures = len(cells) - len(missing), time.monotonic(), []
        print(f"{done} of {len(cells)} runs are done", flush=True)
        if not missing:
            return []
        for cell in {cell.game: cell for cell in missing if cell.metric}.values():
            refuse_unknown_metric(str(cell.metric), [cell.config], f"{cell.game}, metric")
        for cell in missing:
            self._prepare(cell, can_resume=isinstance(workers, Local))
        commit = git_commit()
        source = source_archive([cell.config for cell in missing], SWEEP_DATA_BYTES)
        if isinstance(workers, Local):
            print(printable(f"each shows its progress in {self.out / SCRATCH}/GAME/METHOD/log.txt"))
        missing.sort(key=lambda cell: -cell.audit_steps)  # the longest first
        for cell, result, failure in workers.run(missing, source):
            if result is None:
                failures.append(f"{cell.name}: {failure}")
            else:
                self._keep(cell, json.loads(result), commit)
            done, clock = done + 1, timedelta(seconds=round(time.monotonic() - began))
            how = f"failed: {failure}" if result is None else "finished"
            print(printable(f"{clock}  {done}/{len(cells)}  {cell.name} {how}"), flush=True)
        return failures

    def _prepare(self, cell: Cell, can_resume: bool) -> None:
        """Put a run that can go on where its job will look for it, and set any other aside."""
        kept, aside = self.out / "runs" / cell.name, self.out / "set_aside" / cell.name
        working = self.out / SCRATCH / cell.name / "run"
        for path in (working, kept):
            is_finished_or_set_aside(path, cell.config, aside)
        if not kept.exists():
            return
        if can_resume and Checkpoints(kept).iterations() and not working.exists():
            working.parent.mkdir(parents=True, exist_ok=True)
            (kept / findings.NAME).unlink(missing_ok=True)
            kept.rename(working)
        else:
            set_aside(kept, aside, ["it cannot be trained further from here"])

    def _keep(self, cell: Cell, files: dict[str, str], commit: str | None) -> None:
        """A job on this machine leaves its checkpoints too. The findings come last."""
        kept, scratch = self.out / "runs" / cell.name, self.out / SCRATCH / cell.name
        kept.parent.mkdir(parents=True, exist_ok=True)
        if (scratch / RESULT).exists():
            (scratch / "run").rename(kept)
            shutil.rmtree(scratch)
        kept.mkdir(exist_ok=True)
        found = findings.Findings(**json.loads(files.pop(findings.NAME)))
        # The job imported the user's code from a frozen copy, which is gone.
        record = json.loads(files["run.json"])
        record["factory_folders"] = factory_folders(cell.config, kept)
        files["run.json"] = json.dumps(record, indent=1) + "\n"
        for name, text in files.items():
            write_text(kept / name, text)
        write_text(kept / findings.NAME, findings.as_text(found._replace(commit=commit)))
        self.trained.add(cell.name)
