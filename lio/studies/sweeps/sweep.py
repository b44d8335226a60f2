"""A sweep's folder: what it holds, and the ranking that follows from it."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lio.analysis import ranking
from lio.analysis.cells import as_csv
from lio.compat.settings import former_defaults
from lio.compat.sweeps import upgraded_sweep
from lio.errors import InputError
from lio.files import yaml_text
from lio.files.locks import locked
from lio.files.tables import read_table, warn_of_gaps
from lio.files.writing import naming, replacing, write_text
from lio.jobs.driver import Driver, raise_failures
from lio.jobs.job import Job
from lio.plot.sweeps import sensitivity
from lio.runs import run
from lio.runs.archive import NAME, SWEEP_DATA_BYTES, source_archive
from lio.runs.folder import contents
from lio.runs.provenance import changed_files, listed, source_hashes
from lio.runs.run import BUDGETS, MACHINE_SETTINGS
from lio.studies.sweeps.plan import Plan
from lio.terminal import printable

FORMAT = 2
_ROWS_SHOWN = 20


class Sweep:
    noun = "jobs"

    def __init__(self, plan: Plan, per_job: int, out: Path, force: bool) -> None:
        """Begin the folder, or see that it holds this very sweep. A job array does so at once."""
        self.plan, self.jobs, self.out = plan, plan.jobs(per_job), out
        self.failures = dict(plan.refused)  # by combination
        configs, path = [job.config for job in self.jobs], out / "sweep.json"
        self.source = source_archive(configs, SWEEP_DATA_BYTES)
        record = {
            "format": FORMAT,
            "runs_format": run.FORMAT,  # whose defaults its jobs have
            "combinations": plan.combinations,
            "jobs": [job.name for job in self.jobs],
            "configs": [config.as_dict() for config in configs],
            "members": [list(job.options["variants"]) for job in self.jobs],
        }
        with naming(out):
            out.mkdir(parents=True, exist_ok=True)
        with locked(out, timeout=600):
            if path.exists():
                try:
                    record = self._continued(json.loads(path.read_bytes()), per_job, force)
                except (json.JSONDecodeError, UnicodeError, KeyError, TypeError):
                    message = f"{path} is damaged; remove the folder, or choose another --out"
                    raise InputError(message) from None
            elif contents(out):
                raise InputError(f"{out} holds files and is no sweep; choose another --out")
            record |= {"format": FORMAT, "source": source_hashes(configs)}
            write_text(path, json.dumps(record, indent=1, default=str) + "\n")
            (out / "metrics").mkdir(exist_ok=True)
            with replacing(out / NAME) as file:
                file.write(self.source)

    def _continued(self, saved: dict[str, Any], per_job: int, force: bool) -> dict[str, Any]:
        other = f"{self.out} holds another sweep, or this one with another --per-job"
        saved = upgraded_sweep(saved, self.out, self.jobs)
        members = [list(job.options["variants"]) for job in self.jobs]
        combinations = json.loads(json.dumps(self.plan.combinations, default=str))
        if (saved["combinations"], saved["members"]) != (combinations, members):
            raise InputError(f"{other}; choose another --out")
        for number, config in self.plan.configs.items():
            former = former_defaults(saved["runs_format"], dict(config.alg))
            self.plan.configs[number] = config.keeping(former)
        each = zip(self.plan.jobs(per_job), saved["jobs"], strict=True)
        self.jobs = [replace(job, name=name) for job, name in each]
        for job, config in zip(self.jobs, saved["configs"], strict=True):
            for change in job.config.differences(config, MACHINE_SETTINGS | BUDGETS).values():
                raise InputError(f"{other} ({change}); choose another --out")
        changed = changed_files(saved["source"], [job.config for job in self.jobs], self.out)
        if changed and not force:
            raise InputError(
                f"the source has changed since {self.out} began ({listed(changed)}); "
                "add --force to go on anyway, or choose another --out"
            )
        return saved

    def has(self, job: Job) -> bool:
        return _result(self.out, job.name).exists()

    def prepare(self, job: Job, folder: Path) -> None:
        pass

    def keep(self, job: Job, files: dict[str, str], folder: Path) -> None:
        write_text(_result(self.out, job.name), files["metrics.csv"])

    def run(self, driver: Driver, metric: str) -> None:
        count = len(self.jobs)
        print(f"{len(self.plan.configs):,} combinations in {count:,} job{'s' * (count > 1)}")
        self._train(driver, self.jobs)
        if driver.part:
            print("When every share has ended, run the same command without --job to rank them.")
        elif finished := [job.name for job in self.jobs if self.has(job)]:
            self._conclude(driver, last_evaluations(self.out, finished, metric), metric)
        failures = {str(self.plan.combinations[n]): x for n, x in sorted(self.failures.items())}
        raise_failures(failures, f"{len(self.plan.combinations)} combinations")

    def _train(self, driver: Driver, jobs: list[Job]) -> None:
        failed = driver.run(jobs, self, self.source)
        for job in (job for job in jobs if job.name in failed):
            self.failures |= dict.fromkeys(job.options["variants"], failed[job.name])

    def _conclude(self, driver: Driver, finals: pd.DataFrame, metric: str) -> None:
        """Rank what has finished, and try the winner on fresh seeds."""
        plan, out = self.plan, self.out
        table = ranking.ranking(finals, metric, plan.combinations)
        write_text(out / "ranking.csv", as_csv(table))
        sensitivity(table, plan.combinations, metric, out / "sensitivity.png")
        print(f"\n{ranking.as_text(table.head(_ROWS_SHOWN))}")

        winner = int(table["combination"].iloc[0])
        write_text(out / "winner.yaml", yaml_text.dump(plan.configs[winner].with_one_length()))
        recheck = plan.recheck(winner)
        print(f"the winner again, on seeds from {recheck.config.run.first_seed}:")
        self._train(driver, [recheck])
        if self.has(recheck):
            again = last_evaluations(out, [recheck.name], metric)
            fresh = ranking.ranking(again, metric, plan.combinations, finals[metric].min())
            write_text(out / "winner.csv", as_csv(fresh))
            print(f"\n{ranking.as_text(fresh)}")
        print(printable(f"in {out}: ranking.csv, sensitivity.png, winner.yaml, winner.csv"))


def last_evaluations(out: Path, jobs: list[str], metric: str) -> pd.DataFrame:
    """Return a row for each seed of each combination in these finished jobs of a sweep."""
    tables = []
    for path in (_result(out, job) for job in jobs):
        table = read_table(path, ["combination", "seed", "iteration"])
        tables.append(last := table.query("iteration == iteration.max()"))
        warn_of_gaps(last, [metric] * (metric in last), path, "counts as the lowest")
    return pd.concat(tables).replace([np.inf, -np.inf], np.nan)


def _result(out: Path, job: str) -> Path:
    return out / "metrics" / f"{job}.csv"
