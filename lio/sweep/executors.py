"""Where jobs run: in local processes, or on a Ray cluster. Both yield each job as it ends."""

import io
import json
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from lio.compute.memory import PROCESS_BYTES, SHARED_BY, TooLarge, memory_limit
from lio.compute.runtime import usable_cores
from lio.config import yaml_text
from lio.config.settings import Config
from lio.errors import InputError
from lio.sweep import launch

_RETRIES = 3  # of a job whose Ray worker or node died


class Job(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def config(self) -> Config: ...

    def payload(self) -> str: ...


def payload_of(module: str, config: Config, **rest: Any) -> str:
    """Return what a job's process reads. `module` runs it, through `lio.sweep.process.serve`."""
    # The config goes as YAML, which keeps the tuples and the numbered keys of `env.kwargs`.
    return json.dumps({"module": module, "config": yaml_text.dump(config.with_one_length())} | rest)


class Ended(NamedTuple):
    job: Any
    result: str | None
    failure: str


class Local:
    def __init__(self, scratch: Path, processes: int | None) -> None:
        self.scratch, self.processes = scratch, processes

    def run(self, jobs: Sequence[Job], source: bytes) -> Iterator[Ended]:
        """The jobs at once share the memory evenly. Those that need more run later, with fewer."""
        at_once = min(self.processes or usable_cores(), memory_limit() // PROCESS_BYTES)
        waiting = list(jobs)
        while waiting:
            at_once, larger = max(min(at_once, len(waiting)), 1), []
            for job, status in self._together(waiting, source, at_once):
                if status == TooLarge.status and at_once > 1:
                    larger.append(job)
                else:
                    yield Ended(job, *launch.outcome(self.scratch / job.name, status))
            waiting, at_once = larger, at_once // 2

    def _together(self, jobs: list[Job], source: bytes, at_once: int) -> Iterator[tuple[Job, int]]:
        """Yield each job with its exit status."""
        waiting, shares = list(jobs), {SHARED_BY: str(at_once)}
        running: list[tuple[Job, Any]] = []
        with ExitStack() as stack:  # on leaving, it closes each one's input, and waits
            frozen = stack.enter_context(tempfile.TemporaryDirectory())
            zipfile.ZipFile(io.BytesIO(source)).extractall(frozen)
            while waiting or running:
                while waiting and len(running) < at_once:
                    job = waiting.pop(0)
                    threads = job.config.run.threads or max(usable_cores() // at_once, 1)
                    paths = [frozen, *(path or "." for path in sys.path)]
                    folder = self.scratch / job.name
                    process = launch.start(folder, job.payload(), threads, paths, variables=shares)
                    running.append((job, stack.enter_context(process)))
                time.sleep(0.1)
                for job, process in [each for each in running if each[1].poll() is not None]:
                    running.remove((job, process))
                    process.communicate()
                    yield job, process.returncode


class OnRay:
    def __init__(self, address: str, cpus: int, gpus: float) -> None:
        try:
            import ray
        except ModuleNotFoundError:
            raise InputError("--ray needs Ray: pip install -e '.[ray]'") from None
        self.ray: Any = ray
        self.address, self.cpus, self.gpus = address, cpus, gpus

    def run(self, jobs: Sequence[Job], source: bytes) -> Iterator[Ended]:
        ray = self.ray
        try:
            ray.init(self.address, log_to_driver=False, logging_level="error")
        except (ConnectionError, ValueError) as error:
            raise InputError(f"cannot reach Ray at {self.address}: {error}") from None
        try:
            if not any(self._fits(node["Resources"]) for node in ray.nodes() if node["Alive"]):
                print("no node has that many CPUs and GPUs yet; waiting for one", flush=True)
            ray.cloudpickle.register_pickle_by_value(launch)
            task = ray.remote(num_cpus=self.cpus, num_gpus=self.gpus, max_retries=_RETRIES)(
                launch.run_from_archive
            )
            archive = ray.put(source)
            sizes = self.cpus, self.gpus
            pending = {task.remote(archive, job.payload(), *sizes): job for job in jobs}
            while pending:
                (ready,), _ = ray.wait(list(pending))
                try:
                    result, failure = ray.get(ready)
                except ray.exceptions.RayError as error:
                    result, failure = None, f"Ray gave up on it: {type(error).__name__}"
                yield Ended(pending.pop(ready), result, failure)
        finally:
            ray.shutdown()

    def _fits(self, resources: dict[str, float]) -> bool:
        return resources.get("CPU", 0) >= self.cpus and resources.get("GPU", 0) >= self.gpus


def executor(
    scratch: Path, processes: int | None, ray: str | None, cpus: int | None, gpus: float | None
) -> Local | OnRay:
    """The arguments are the flags of `lio sweep` and `lio study`."""
    if not ray and (cpus or gpus):
        raise InputError("--cpus and --gpus go with --ray; here, use --processes and run.device")
    if not 0 <= (gpus or 0) <= 1:
        raise InputError("a job uses one GPU at most, so --gpus is from 0 to 1")
    return OnRay(ray, cpus or 1, gpus or 0) if ray else Local(scratch, processes)
