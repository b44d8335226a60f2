"""Running a sweep's missing jobs, and keeping their results in its folder."""

import json
import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import numpy as np
import pandas as pd

from lio.config import yaml_text
from lio.errors import InputError
from lio.plot import sweeps
from lio.runs.archive import NAME, SWEEP_DATA_BYTES, source_archive
from lio.runs.files import naming, replacing, write_text
from lio.runs.folder import contents
from lio.runs.locks import locked
from lio.runs.provenance import changed_files, listed, source_hashes
from lio.runs.tables import read_table, warn_of_gaps
from lio.sweep.executors import Local, OnRay
from lio.sweep.plan import Job, Plan
from lio.terminal import printable

FORMAT = 2
SCRATCH = "unfinished"
_ROWS_SHOWN = 20


def format_of(out: Path) -> int:
    """Return the format in which a sweep was begun. `Sweep.open` reports a damaged one."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        return int(json.loads((out / "sweep.json").read_bytes())["format"])
    return FORMAT


class Sweep:
    def __init__(self, plan: Plan, jobs: list[Job], out: Path, executor: Local | OnRay) -> None:
        self.plan, self.jobs, self.out, self.executor = plan, jobs, out, executor
        self.failures: dict[int, str] = dict(plan.refused)  # by combination
        # Every job runs this copy, so that an edit cannot change those still to come.
        self.source = source_archive([job.config for job in jobs], SWEEP_DATA_BYTES)

    def open(self, force: bool) -> None:
        """Begin the folder, or see that it holds this very sweep. A job array does so at once."""
        configs = [job.config for job in self.jobs]
        source = source_hashes(configs)
        names = [job.name for job in self.jobs]
        record = {
            "format": format_of(self.out),
            "combinations": self.plan.combinations,
            "jobs": names,
        }
        path = self.out / "sweep.json"
        with naming(self.out):
            self.out.mkdir(parents=True, exist_ok=True)
        with locked(self.out, timeout=600):
            if path.exists():
                try:
                    saved = json.loads(path.read_bytes())
                    same_jobs = saved["jobs"] == names
                    changed = changed_files(saved["source"], configs, self.out)
                except (ValueError, KeyError, TypeError):
                    raise InputError(
                        f"{path} is damaged; remove the folder, or choose another --out"
                    ) from None
                if not same_jobs:
                    raise InputError(
                        f"{self.out} holds another sweep, or this one with another --per-job; "
                        "choose another --out, or for an earlier release's sweep see CHANGELOG.md"
                    )
                if changed and not force:
                    raise InputError(
                        f"the source has changed since {self.out} began ({listed(changed)}); "
                        "add --force to go on anyway, or choose another --out"
                    )
            elif contents(self.out):
                raise InputError(f"{self.out} holds files and is no sweep; choose another --out")
            write_text(path, json.dumps(record | {"source": source}, indent=1, default=str) + "\n")
            (self.out / "metrics").mkdir(exist_ok=True)
            with replacing(self.out / NAME) as file:
                file.write(self.source)

    def run(self, jobs: Sequence[Job]) -> None:
        missing = [job for job in jobs if not self._result(job).exists()]
        done, began = len(jobs) - len(missing), time.monotonic()
        print(f"{done} of {len(jobs)} jobs are done", flush=True)
        for job, result, failure in self.executor.run(missing, self.source) if missing else ():
            if result is None:
                self.failures |= dict.fromkeys(job.variants, failure)
            else:
                write_text(self._result(job), result)
                shutil.rmtree(self.out / SCRATCH / job.name, ignore_errors=True)
            done, clock = done + 1, timedelta(seconds=round(time.monotonic() - began))
            how = f"failed: {failure}" if result is None else "finished"
            print(printable(f"{clock}  {done}/{len(jobs)}  job {job.name} {how}"), flush=True)

    def conclude(self, metric: str) -> None:
        """Rank what has finished, and try the winner on fresh seeds."""
        finished = [job for job in self.jobs if self._result(job).exists()]
        if not finished:
            return
        finals = pd.concat(map(self._last_evaluation, finished, [metric] * len(finished)))
        table = sweeps.ranking(finals, metric, self.plan.combinations)
        write_text(self.out / "ranking.csv", sweeps.as_csv(table))
        sweeps.sensitivity(table, self.plan.combinations, metric, self.out / "sensitivity.png")
        print(f"\n{sweeps.as_text(table.head(_ROWS_SHOWN))}")

        winner = int(table["combination"].iloc[0])
        write_text(
            self.out / "winner.yaml", yaml_text.dump(self.plan.configs[winner].with_one_length())
        )
        recheck = self.plan.recheck(winner)
        print(f"the winner again, on seeds from {recheck.config.run.first_seed}:")
        self.run([recheck])
        if self._result(recheck).exists():
            again, floor = self._last_evaluation(recheck, metric), finals[metric].min()
            fresh = sweeps.ranking(again, metric, self.plan.combinations, floor)
            write_text(self.out / "winner.csv", sweeps.as_csv(fresh))
            print(f"\n{sweeps.as_text(fresh)}")
        print(printable(f"in {self.out}: ranking.csv, sensitivity.png, winner.yaml, winner.csv"))

    def report_failures(self) -> None:
        if self.failures:
            lines = [
                f"{self.plan.combinations[n]}: {why}" for n, why in sorted(self.failures.items())
            ]
            count = f"{len(lines)} of {len(self.plan.combinations)} combinations failed"
            raise OSError(
                printable(
                    "\n  ".join(
                        [f"{count}; the same command tries them again", *lines[:_ROWS_SHOWN]]
                    )
                )
            )

    def _result(self, job: Job) -> Path:
        return self.out / "metrics" / f"{job.name}.csv"

    def _last_evaluation(self, job: Job, metric: str) -> pd.DataFrame:
        table = read_table(self._result(job), ["combination", "seed", "iteration"])
        last = table.query("iteration == iteration.max()")
        warn_of_gaps(last, [metric] * (metric in last), self._result(job), "counts as the lowest")
        return last.replace([np.inf, -np.inf], np.nan)
