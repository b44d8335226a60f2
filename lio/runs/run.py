"""Reading a run folder."""

import json
import os
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from lio.alg.registry import METHODS
from lio.compat.settings import upgraded
from lio.config.settings import IN_STEPS
from lio.errors import InputError, RunError
from lio.files import yaml_text
from lio.files.tables import read_table

FORMAT = 3
# These say where a run computes, and not what.
MACHINE_SETTINGS = {
    "run.device",
    "run.threads",
    "run.env_workers",
    "run.env_timeout",
    "run.tensorboard",
    "run.wandb",
}
# What these amount to is in the lengths in iterations.
BUDGETS = {f"run.{key}" for key in IN_STEPS.values()}


def read_record(folder: Path) -> dict[str, Any]:
    """run.json: what wrote the run, and what is known of its game."""
    path = folder / "run.json"
    try:
        record: dict[str, Any] = json.loads(path.read_bytes())
        newer = record["format"] > FORMAT
    except OSError as error:
        raise RunError(f"{folder} is not a run folder: {path}: {error.strerror}") from None
    except (ValueError, KeyError, TypeError):
        raise RunError(f"{path} is damaged: expected JSON with a format number") from None
    if newer:
        raise RunError(
            f"{folder} has format {record['format']}, and this lio reads {FORMAT}; upgrade lio"
        )
    return record


class Run:
    """A run folder. It can be passed wherever a path can."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self.record, self.table = read_record(self.path), self.path / "metrics.csv"

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"Run({str(self.path)!r})"

    @cached_property
    def config(self) -> dict[str, dict[str, Any]]:
        path = self.path / "config.yaml"
        try:
            document = upgraded(yaml_text.read(path), self.path)
            return {section: dict(document[section]) for section in ("run", "env", "alg")}
        except InputError as error:
            raise RunError(str(error)) from None
        except (KeyError, TypeError, ValueError):
            raise RunError(f"{path} is damaged: expected the sections run, env and alg") from None

    @cached_property
    def metrics(self) -> pd.DataFrame:
        """A row per seed per evaluation."""
        names = self.record.get("columns", ["collective_return"])
        return read_table(self.table, ["seed", "iteration"], names=names)

    @property
    def finished(self) -> bool:
        return bool(self.metrics["iteration"].max() >= self.config["run"].get("iterations", 0))

    @property
    def method(self) -> str | None:
        """The name of its method, if that is a built-in one."""
        return None if self.config["alg"].get("factory") else self.config["alg"].get("name")

    @property
    def label(self) -> str | None:
        """Its method's name in figures and tables."""
        entry = METHODS.get(self.method or "")
        return self.record.get("label") or (entry.label if entry else self.method)
