"""A study's folder, whose runs are ordinary run folders, at runs/GAME/METHOD.

Jobs train on copies, and a run moves only once its successor has finished. So a command that is
refused, or that fails, leaves every run where it was.
"""

import itertools
import json
import shutil
from pathlib import Path

from lio.files.writing import write_text
from lio.jobs.job import Job
from lio.jobs.launch import RESULT
from lio.runs.checkpoints import Checkpoints
from lio.runs.folder import RunFolder, claim
from lio.runs.provenance import edited_files, factory_folders, listed
from lio.runs.published import SHIPPED_SOURCE
from lio.studies import findings
from lio.terminal import printable


class Store:
    noun = "runs"

    def __init__(self, out: Path, committed: Path | None = None, runs: str = "runs") -> None:
        self.out, self.committed, self.runs = out, committed, out / runs
        self.trained: set[str] = set()  # by the copied source, whatever was edited meanwhile

    def find(self, job: Job) -> Path | None:
        """Return the folder of a finished run that is just what `job` asks for."""
        kept = self.runs / job.name
        if job.name in self.trained or not _lacks(kept, job):
            return kept
        if self.committed and not _lacks(self.committed / job.name, job, is_committed=True):
            return self.committed / job.name
        return None

    def has(self, job: Job) -> bool:
        """A run that was set aside, and is wanted again, is taken back."""
        if self.find(job):
            return True
        for path in self._set_aside(job):
            if not _lacks(path, job):
                self._put_in_place(job, path)
                return True
        if self.committed and (path := self.committed / job.name).exists():
            reasons = "; ".join(_lacks(path, job, is_committed=True))
            print(printable(f"the committed {job.name} differs: {reasons}"))
        return False

    def prepare(self, job: Job, folder: Path) -> None:
        """Copy the run that has come furthest towards this one, as far as its checkpoints fit."""
        most = job.config.run.iterations * job.options.get("growth", 1)
        reached = {
            path: max((k for k in Checkpoints(path).iterations() if k <= most), default=-1)
            for path in (folder, self.runs / job.name, *self._set_aside(job))
            if (path / "config.yaml").exists() and not RunFolder(path).differences(job.config)
        }
        best = max(reached, key=reached.__getitem__, default=None)
        if best == folder and Checkpoints(folder).iterations()[-1:] in ([], [reached[folder]]):
            return
        if folder.exists():
            with claim(folder, resume=True):  # refuses if another process is training there
                pass
            aside = self._move_aside(job, folder)
            best, reached = (aside, {aside: reached[best]}) if best == folder else (best, reached)
        if best and reached[best] >= 0:
            _copy_until(best, reached[best], folder)

    def keep(self, job: Job, files: dict[str, str], folder: Path) -> None:
        if not folder.with_name(RESULT).exists():  # it ran elsewhere
            self._move_aside(job, folder)
            folder.mkdir(parents=True)
        for name, text in files.items():
            write_text(folder / name, text)
        self._put_in_place(job, folder)
        self.trained.add(job.name)

    def _put_in_place(self, job: Job, folder: Path) -> None:
        self._move_aside(job, kept := self.runs / job.name)
        kept.parent.mkdir(parents=True, exist_ok=True)
        folder.rename(kept)
        # A job imports the user's code from a copy, which is gone.
        RunFolder(kept).note(factory_folders=factory_folders(job.config, kept))

    def _set_aside(self, job: Job) -> list[Path]:
        path = self.out / "set_aside" / job.name
        return sorted(x for x in path.parent.glob("*-*") if x.name.rpartition("-")[0] == path.name)

    def _move_aside(self, job: Job, path: Path) -> Path:
        places = (self.out / "set_aside" / f"{job.name}-{n}" for n in itertools.count(1))
        aside = next(place for place in places if not place.exists())
        if path.exists():
            aside.parent.mkdir(parents=True, exist_ok=True)
            path.rename(aside)
            print(printable(f"the earlier {path} is moved to {aside}"))
        return aside


def _lacks(path: Path, job: Job, is_committed: bool = False) -> list[str]:
    """Return why the folder is not the job's result.

    A committed run has no checkpoints, and may lack findings. It stands until its code is edited.
    """
    if not (path / "config.yaml").exists():
        return ["there is no run"]
    folder, found, least = RunFolder(path), findings.read(path), job.config.run.iterations
    iterations = (folder.saved or {})["run"]["iterations"]
    if is_committed:
        edited = edited_files(json.loads(SHIPPED_SOURCE.read_bytes()), [job.config])
        changed = folder.changed_settings(job.config)
        reasons = [x for key, x in changed.items() if key != "run.keep_every"]
        reasons += [f"you have edited {listed(edited)}"] * bool(edited)
    else:
        reasons = folder.differences(job.config)
    if not folder.record.get("finished"):
        reasons.append("it is unfinished")
    if not least <= iterations <= least * job.options.get("growth", 1):
        reasons = reasons or [f"it has {iterations:,} iterations"]
    if not is_committed and job.options and not (found and found.iteration == iterations):
        reasons.append("it has not been measured")
    if (steps := job.options.get("audit_steps")) and not (found and found.audit_steps == steps):
        reasons.append(f"it has no audit of {steps:,} steps")
    return reasons


def _copy_until(run: Path, iteration: int, target: Path) -> None:
    later = [Checkpoints(run).path(k).name for k in Checkpoints(run).iterations() if k > iteration]
    partial = target.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    shutil.copytree(run, partial, ignore=shutil.ignore_patterns(".lock*", findings.NAME, *later))
    record = json.loads((partial / "run.json").read_bytes())
    record["ends"] = [end for end in record.get("ends", []) if end <= iteration]
    record["finished"] = record.get("finished") and not later
    write_text(partial / "run.json", json.dumps(record, indent=1) + "\n")
    partial.rename(target)
