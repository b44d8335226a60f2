"""The one loop that trains what is missing, for `lio study`, `lio reproduce` and `lio sweep`."""

import shutil
import textwrap
import time
from collections.abc import Mapping, Sequence
from datetime import timedelta
from pathlib import Path
from typing import Protocol

from lio.errors import InputError
from lio.jobs.executors import Local, OnRay
from lio.jobs.job import Job
from lio.runs.archive import SWEEP_DATA_BYTES, source_archive
from lio.runs.provenance import git_commit
from lio.terminal import printable

SCRATCH = "unfinished"  # with a folder for each job, which trains in `run` there
_MOST_SHOWN = 20


class Store(Protocol):
    """Where the jobs' results are kept."""

    out: Path
    noun: str  # for its jobs, in the plural

    def has(self, job: Job) -> bool: ...

    def prepare(self, job: Job, folder: Path) -> None:
        """Put in its run's `folder` whatever a local job can go on from."""

    def keep(self, job: Job, files: dict[str, str], folder: Path) -> None:
        """Take what a job returned. One on this machine has also left its run's `folder`."""


class Driver:
    def __init__(
        self,
        job: tuple[int, int] | None = None,
        processes: int | None = None,
        ray: str | None = None,
        cpus: int | None = None,
        gpus: float | None = None,
    ) -> None:
        """The arguments are the commands' flags."""
        if not ray and (cpus or gpus):
            raise InputError("--cpus and --gpus need --ray; here, use --processes and run.device")
        if not 0 <= (gpus or 0) <= 1:
            raise InputError("a job uses one GPU at most, so --gpus is from 0 to 1")
        self.executor = OnRay(ray, cpus or 1, gpus or 0) if ray else Local(processes)
        self.part = job  # this process's part of a job array, counted from 1

    def run(self, jobs: Sequence[Job], store: Store, source: bytes = b"") -> dict[str, str]:
        """Return the error of each job that failed, by its name.

        Every job runs one copy of the `source`, so that an edit cannot change those still to come.
        """
        jobs = jobs[self.part[0] - 1 :: self.part[1]] if self.part else jobs
        missing, scratch = [job for job in jobs if not store.has(job)], store.out / SCRATCH
        done, began = len(jobs) - len(missing), time.monotonic()
        failures: dict[str, str] = {}
        print(f"{done} of {len(jobs)} {store.noun} are done", flush=True)
        if not missing:
            return failures
        source = source or source_archive([job.config for job in missing], SWEEP_DATA_BYTES)
        for job in missing if isinstance(self.executor, Local) else ():
            store.prepare(job, scratch / job.name / "run")
        for job, outcome in self.executor.run(missing, source, git_commit(), scratch):
            if outcome.files is None:
                failures[job.name] = outcome.error
            else:
                store.keep(job, outcome.files, scratch / job.name / "run")
                shutil.rmtree(scratch / job.name, ignore_errors=True)
            done, clock = done + 1, timedelta(seconds=round(time.monotonic() - began))
            how = f"failed: {outcome.error.splitlines()[0]}" if outcome.error else "finished"
            print(printable(f"{clock}  {done}/{len(jobs)}  {job.name} {how}"), flush=True)
        return failures


def raise_failures(failures: Mapping[str, str], among: str) -> None:
    """`among` says of how many, as in "the runs"."""
    if failures:
        lines = [textwrap.indent(f"{name}: {why}", "  ") for name, why in failures.items()]
        count = f"{len(failures)} of {among} failed; the same command tries them again"
        raise OSError(printable("\n".join([count, *lines[:_MOST_SHOWN]])))
