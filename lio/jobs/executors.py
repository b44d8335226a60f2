"""Where jobs run: in local processes, or on a Ray cluster. Both yield each job as it ends."""

import io
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from lio.compute.memory import PROCESS_BYTES, memory_limit
from lio.compute.runtime import usable_cores
from lio.errors import InputError
from lio.jobs import launch
from lio.jobs.job import Job
from lio.jobs.launch import Allowance, Outcome
from lio.terminal import printable

Ended = Iterator[tuple[Job, Outcome]]

_RETRIES = 3  # of a job whose Ray worker or node died
_FIRST_BYTES = 3 * PROCESS_BYTES  # that a job asks of Ray, until it has said what it needs
_SECONDS_PER_REPORT = 30


class Local:
    def __init__(self, processes: int | None) -> None:
        self.processes = processes

    def run(self, jobs: Sequence[Job], source: bytes, commit: str | None, scratch: Path) -> Ended:
        """The jobs at once divide the memory evenly. Those that need more run later, with fewer."""
        at_once = min(self.processes or usable_cores(), memory_limit() // PROCESS_BYTES)
        waiting = list(jobs)
        with tempfile.TemporaryDirectory() as frozen:
            zipfile.ZipFile(io.BytesIO(source)).extractall(frozen)
            paths = [frozen, *(path or "." for path in sys.path)]
            while waiting:
                at_once, larger = max(min(at_once, len(waiting)), 1), []
                for job, outcome in _together(waiting, at_once, paths, commit, scratch):
                    if outcome.needed and at_once > 1:
                        larger.append(job)
                    else:
                        yield job, outcome
                waiting, at_once = larger, at_once // 2


def _together(
    jobs: list[Job], at_once: int, paths: list[str], commit: str | None, scratch: Path
) -> Ended:
    waiting, reported = list(jobs), time.monotonic()
    running: dict[Any, Job] = {}
    with ExitStack() as stack:
        while waiting or running:
            while waiting and len(running) < at_once:
                job = waiting.pop(0)
                threads = job.config.run.threads or max(usable_cores() // at_once, 1)
                allowed = Allowance(threads, memory_limit() // at_once)
                process = launch.started(scratch / job.name, job.payload(commit), allowed, paths)
                running[stack.enter_context(process)] = job
            time.sleep(0.1)
            for done in [each for each in running if each.poll() is not None]:
                job = running.pop(done)
                yield job, launch.outcome(scratch / job.name, done.returncode)
            if time.monotonic() - reported > _SECONDS_PER_REPORT:
                reported = time.monotonic()
                for job in running.values():
                    line = launch.last_lines(scratch / job.name, 1)
                    print(printable(f"  {job.name}: {line or 'starting'}"), flush=True)


class OnRay:
    def __init__(self, address: str, cpus: int, gpus: float) -> None:
        try:
            import ray
        except ModuleNotFoundError:
            raise InputError("--ray needs Ray: pip install -e '.[ray]'") from None
        self.ray: Any = ray
        self.address, self.cpus, self.gpus = address, cpus, gpus

    def run(self, jobs: Sequence[Job], source: bytes, commit: str | None, scratch: Path) -> Ended:
        """A Ray that is already started, as in a notebook, is used and left running."""
        with ExitStack() as stack:
            if not self.ray.is_initialized():
                try:
                    self.ray.init(self.address, log_to_driver=False, logging_level="error")
                except (ConnectionError, ValueError) as error:
                    raise InputError(f"cannot reach Ray at {self.address}: {error}") from None
                stack.callback(self.ray.shutdown)
            yield from self._connected(jobs, source, commit)

    def _connected(self, jobs: Sequence[Job], source: bytes, commit: str | None) -> Ended:
        ray, nodes = self.ray, [node["Resources"] for node in self.ray.nodes() if node["Alive"]]
        if not (nodes := list(filter(self._fits, nodes))):
            print("no node has that many CPUs and GPUs yet; waiting for one", flush=True)
        most = max((node.get("memory", 0) for node in nodes), default=float("inf"))
        ray.cloudpickle.register_pickle_by_value(launch)
        archive, pending = ray.put(source), {}

        def submit(job: Job, memory: int, retries: int) -> None:
            # Ray's own retries never end for a task that it kills for its memory.
            asked = {"num_cpus": self.cpus, "num_gpus": self.gpus, "memory": min(memory, most)}
            task = ray.remote(max_retries=0, **asked)(launch.run_from_archive)
            allowed = Allowance(self.cpus, memory, self.gpus)
            pending[task.remote(archive, job.payload(commit), allowed)] = job, memory, retries

        for job in jobs:
            submit(job, _FIRST_BYTES, _RETRIES)
        try:
            while pending:
                (ready,), _ = ray.wait(list(pending))
                (job, memory, retries), died = pending.pop(ready), False
                try:
                    outcome = Outcome(*ray.get(ready))
                except ray.exceptions.RayError as error:
                    outcome, died = Outcome(error=f"Ray gave up: {type(error).__name__}"), True
                if (died and retries) or memory < outcome.needed <= most:
                    submit(job, max(memory, outcome.needed), retries - died)
                else:
                    yield job, outcome
        finally:
            for task in pending:
                ray.cancel(task, force=True)

    def _fits(self, resources: dict[str, float]) -> bool:
        return resources.get("CPU", 0) >= self.cpus and resources.get("GPU", 0) >= self.gpus
