"""Sweeps of format 1, which named their jobs by a hash of settings that they did not keep."""

import itertools
import shutil
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lio.compat.settings import former_defaults
from lio.files.tables import read_table
from lio.terminal import printable


def upgraded_sweep(record: dict[str, Any], out: Path, jobs: Sequence[Any]) -> dict[str, Any]:
    """Return sweep.json with what can be known of its jobs' settings, given today's `jobs`."""
    if "configs" in record:
        return record
    configs, members = [], []
    for name, job in zip(record["jobs"], itertools.cycle(jobs), strict=False):
        run, numbers = {}, list(job.options["variants"])
        if (path := out / "metrics" / f"{name}.csv").exists():
            table = read_table(path, ["combination", "seed", "iteration"])
            numbers = sorted(set(table["combination"].tolist()))
            run = {"seeds": table["seed"].nunique(), "first_seed": int(table["seed"].min())}
            run["iterations"] = int(table["iteration"].max())
        members.append(numbers)
        kept = former_defaults(2, dict(job.config.alg))
        configs.append(job.config.keeping(kept).updated("run", **run).as_dict())
    for path in (out / "metrics").glob("[0-9a-f]" * 10 + ".csv"):
        if path.stem not in record["jobs"]:  # a winner, on fresh seeds
            number = read_table(path, ["combination", "seed", "iteration"])["combination"][0]
            shutil.copy(path, path.with_stem(f"winner-{number}"))
    message = (
        f"{out} was begun by an earlier release, which did not record the settings that all its "
        "jobs share, so they are taken to be this command's. Any job that is left has today's code"
    )
    warnings.warn(printable(message), stacklevel=2)
    return record | {"configs": configs, "members": members, "runs_format": 2}
