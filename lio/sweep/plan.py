"""From combinations to jobs. Those that differ only in float settings share a compiled program."""

import hashlib
import json
import warnings
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from lio.config.migrations import job_identity
from lio.config.resolve import resolve
from lio.config.settings import Config
from lio.errors import InputError, described
from lio.sweep.executors import payload_of
from lio.sweep.space import Combination

T = TypeVar("T")


@dataclass(frozen=True)
class Job:
    config: Config
    variants: dict[int, dict[str, float]]  # by the combination's number, its own `alg` floats

    def payload(self) -> str:
        return payload_of("lio.sweep.job", self.config, variants=self.variants)

    @property
    def name(self) -> str:
        identity = json.dumps({"config": job_identity(self.config), "variants": self.variants})
        return hashlib.sha256(identity.encode()).hexdigest()[:10]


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

        jobs = []
        for group in groups.values():
            config, numbers = self.configs[min(group)], list(group)
            size = max(replicas // config.run.seeds, 1)
            for start in range(0, len(numbers), size):
                jobs.append(Job(config, {n: group[n] for n in numbers[start : start + size]}))
        return jobs

    def recheck(self, number: int) -> Job:
        """One combination again, on seeds that no job has used."""
        runs = [config.run for config in self.configs.values()]
        unused = max(run.first_seed + run.seeds for run in runs)
        return Job(self.configs[number].updated("run", first_seed=unused), {number: {}})


def share(jobs: Sequence[T], job: int, of: int) -> list[T]:
    """Share `job` of `of`, counted from 1."""
    return list(jobs[job - 1 :: of])
