"""From combinations to jobs. Those that differ only in float settings share a compiled program."""

import json
import warnings
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from lio.config.resolve import resolve
from lio.config.settings import Config
from lio.errors import InputError, described
from lio.files.tables import read_table
from lio.jobs.job import Job
from lio.runs.run import read_record
from lio.studies.sweeps.space import Combination
from lio.training.train import train_into

_EVALUATIONS = 50  # that a result keeps


class Plan:
    def __init__(
        self, document: Mapping[str, Any], fixed: Mapping[str, Any], combinations: list[Combination]
    ) -> None:
        """`document` is a config, `fixed` are overrides, and a combination may also vary `base`."""
        for key in fixed.keys() & combinations[0].keys():
            raise InputError(f"{key} is both set and varied; keep one")
        self.combinations = combinations
        self.configs: dict[int, Config] = {}
        self.refused: dict[int, str] = {}
        remarks = []
        for number, combination in enumerate(combinations):
            overrides = {**fixed, **combination}
            base = {"base": overrides.pop("base")} if "base" in overrides else {}
            with warnings.catch_warnings(record=True, action="always") as caught:
                try:
                    self.configs[number] = resolve({**document, **base}, overrides)
                except Exception as error:  # a user's game may raise anything
                    self.refused[number] = described(error)
            remarks += [str(warning.message) for warning in caught]
        if not self.configs:
            raise InputError(self.refused[0])
        for remark in dict.fromkeys(remarks):
            warnings.warn(remark, stacklevel=2)

    def jobs(self, replicas: int) -> list[Job]:
        """Each has up to this many replicas, or one combination."""
        groups: dict[str, dict[int, dict[str, float]]] = defaultdict(dict)
        for number, config in self.configs.items():
            varied = [key.removeprefix("alg.") for key in self.combinations[number]]
            riding = [name for name in varied if name in config.alg.per_replica()]
            rest = config.as_dict()
            floats = {name: rest["alg"].pop(name) for name in riding}
            groups[json.dumps(rest)][number] = floats

        jobs: list[Job] = []
        for group in groups.values():
            config, numbers = self.configs[min(group)], list(group)
            size = max(replicas // config.run.seeds, 1)
            for start in range(0, len(numbers), size):
                variants = {n: group[n] for n in numbers[start : start + size]}
                jobs.append(_job(f"job-{len(jobs) + 1}", config, variants))
        return jobs

    def recheck(self, number: int) -> Job:
        """One combination again, on seeds that no job has used."""
        runs = [config.run for config in self.configs.values()]
        unused = max(run.first_seed + run.seeds for run in runs)
        config = self.configs[number].updated("run", first_seed=unused)
        return _job(f"winner-{number}", config, {number: {}})


def _job(name: str, config: Config, variants: dict[int, dict[str, float]]) -> Job:
    """`variants` has each combination's own floats of `alg`, by its number."""
    return Job(name, config, f"{__name__}:work", {"variants": variants})


def work(path: Path, config: Config, variants: dict[str, dict[str, float]]) -> dict[str, str]:
    """Train the variants as one run, and return their metrics. The sweep has checked the source."""
    if not ((path / "run.json").exists() and read_record(path).get("finished")):
        train_into(path, config, force=True, variants=list(variants.values()))
    table = read_table(path / "metrics.csv", ["variant", "seed", "iteration"])
    iterations = np.unique(table["iteration"])[::-1]
    table = table[table["iteration"].isin(iterations[:: max(len(iterations) // _EVALUATIONS, 1)])]
    table.insert(0, "combination", np.array(list(variants))[table.pop("variant")])
    threshold = read_record(path)["game"]["success_above"]
    table.insert(1, "success_above", np.nan if threshold is None else threshold)
    return {"metrics.csv": table.to_csv(index=False, float_format="%.7g", na_rep="nan")}
