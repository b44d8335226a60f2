"""Claiming a run folder, and deciding whether a config may continue the run in it."""

import itertools
import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import Timeout

from lio.compat.settings import former_defaults, upgraded
from lio.config import factories
from lio.config.settings import Config
from lio.errors import InputError, RunError
from lio.files import yaml_text
from lio.files.locks import LOCK, locked
from lio.files.tables import read_table
from lio.files.writing import PARTIAL, folder_name, replacing, write_text
from lio.runs import archive
from lio.runs.checkpoints import Checkpoints
from lio.runs.provenance import (
    changed_files,
    digest,
    edited_files,
    factory_folders,
    listed,
    source_hashes,
)
from lio.runs.run import BUDGETS, FORMAT, MACHINE_SETTINGS, Run, read_record


def default_path(name: str, resuming: Config | None = None) -> Path:
    """The next free one of results/NAME, results/NAME-2, ...; or the last that `resuming` fits."""
    name = folder_name(name)

    def paths() -> Iterator[Path]:
        return (Path("results", name + (f"-{n}" if n > 1 else "")) for n in itertools.count(1))

    if resuming is not None:
        used = [*itertools.takewhile(Path.exists, paths())]
        runs = [path for path in used if (path / "config.yaml").exists()]
        fitting = [path for path in runs if not RunFolder(path).changed_settings(resuming)]
        return (fitting or used or [next(paths())])[-1]
    try:
        Path("results").mkdir(exist_ok=True)
        return next(filter(_made, paths()))
    except OSError as error:
        raise InputError(f"cannot make a folder in results/: {error.strerror}; use --out") from None


def _made(path: Path) -> bool:
    """Making a folder is atomic, so two processes never get the same one."""
    try:
        path.mkdir()
    except FileExistsError:
        return False
    return True


@contextmanager
def claim(path: Path, resume: bool) -> Iterator["RunFolder"]:
    """Hold `path` for this process."""
    with ExitStack() as stack:
        try:
            path.mkdir(parents=True, exist_ok=True)
            if contents(path) and not (path / "run.json").exists():
                raise InputError(
                    f"{path} holds files and is not a run folder; choose another --out"
                )
            stack.callback(_remove_if_empty, path)
            is_held = stack.enter_context(locked(path, timeout=0))
        except Timeout:
            raise InputError(f"another process is writing {path}; choose another --out") from None
        except OSError as error:
            raise InputError(
                f"cannot write to {path}: {error.strerror}; choose another --out"
            ) from None
        if contents(path) and not resume:
            raise InputError(f"{path} already holds a run; add --resume, or choose another --out")
        yield RunFolder(path, is_held)


def _remove_if_empty(path: Path) -> None:
    with suppress(OSError):  # it is empty only if the run was refused before anything was written
        path.rmdir()


def contents(path: Path) -> list[Path]:
    return [p for p in path.iterdir() if not p.name.startswith(LOCK) and p.suffix != PARTIAL]


class RunFolder:
    def __init__(self, path: Path, is_held: Callable[[], bool] = lambda: True) -> None:
        self.path, self._is_held = path, is_held
        self.checkpoints = Checkpoints(path)
        self.record: dict[str, Any] = {"format": FORMAT, "starts": []}
        self.saved: dict[str, Any] | None = None
        if contents(path):
            self.record = read_record(path)
        if len(contents(path)) > 1:  # run.json alone: killed while starting
            self.saved = upgraded(yaml_text.read(path / "config.yaml"), path)

    def continuation(self, config: Config, force: bool) -> Config:
        """`config` with what the first start settled; an error if it is another experiment."""
        if self.saved is None:
            return config
        config = self._settled(config)
        for key, change in self.changed_settings(config).items():
            if key in ("run.seeds", "run.first_seed"):
                raise InputError(
                    f"cannot resume {self.path} with other seeds ({change}); "
                    "train them in a folder of their own, and `lio plot` will pool the two"
                )
        if "alg.seats" in self.changed_settings(config):
            raise InputError(
                f"cannot resume {self.path} with other alg.seats; choose another --out"
            )
        reasons = self.differences(config)
        if reasons and not force:
            raise InputError(
                f"cannot resume {self.path}: {'; '.join(reasons)}. "
                "Add --force to go on anyway, or choose another --out"
            )
        reached = max(self.checkpoints.iterations(), default=0)
        if reached > config.run.iterations:
            raise InputError(f"{self.path} is at iteration {reached}, past run.iterations")
        if reasons and reached == config.run.iterations and self.record.get("finished"):
            raise InputError(f"{self.path} is finished; raise run.steps to train it further")
        if reasons:
            self.record |= {"finished": False, "forced": self.record.get("forced", []) + reasons}
        return config

    def differences(self, config: Config) -> list[str]:
        """Why `config` and today's source would not continue the run here."""
        if self.saved is None:
            return []
        return [
            *self.changed_settings(config).values(),
            *self._changed_source(config),
        ]

    def is_finished(self, config: Config) -> bool:
        planned = self.saved and self.saved["run"].get("iterations")
        if not self.record.get("finished") or planned != config.run.iterations:
            return False
        iterations = Run(self.path).metrics["iteration"]
        return bool((iterations == planned).sum() == config.run.seeds)

    def finish(self, iteration: int) -> None:
        """Its checkpoint is then kept, even if the run is extended."""
        self.note(finished=True, ends=sorted({*self.record.get("ends", []), iteration}))

    def _settled(self, config: Config) -> Config:
        """Settings that the first start filled in keep their saved values, if left unset."""
        began_in = self.record.get("first_format", self.record["format"])
        alg = self.saved["alg"] if self.saved else {}
        former = former_defaults(began_in, alg)
        config = config.keeping({key: x for key, x in former.items() if alg.get(key, x) == x})
        filled_in = [("run", "shard_size"), ("env", "drift_iterations"), ("env", "agent_order")]
        for section, key in [*filled_in, *(("alg", k) for k in config.alg.filled_in)]:
            if self.saved and getattr(getattr(config, section), key, True) is None:
                saved = self.saved[section].get(key)
                saved = tuple(saved) if isinstance(saved, list) else saved
                config = config.updated(section, **{key: saved})
        return config

    def begin(self, config: Config, start: dict[str, Any], game: dict[str, Any]) -> None:
        record, copy = self.record, self.path / archive.NAME
        settings = yaml_text.dump(config.as_dict())
        if "source" not in record or edited_files(record["source"], [config]):
            if copy.exists():  # it made the checkpoints so far
                copy.replace(self.path / f"source_{record['source_hash']}.zip")
            hashes = source_hashes([config])
            record |= {"source": hashes, "source_hash": digest(hashes)}
        record["starts"].append(start | {"source_hash": record["source_hash"]})
        record["factory_folders"] = factory_folders(config, self.path)
        record.setdefault("first_format", record["format"])
        self.note(format=FORMAT, finished=False, game=game, label=factories.method_label(config))
        write_text(self.path / "config.yaml", settings)
        if not copy.exists():
            with replacing(copy) as file:
                file.write(archive.source_archive([config], archive.RUN_DATA_BYTES))

    def keep_final_evaluations(self, since: int, keys: list[str]) -> None:
        """Training on replaces a final evaluation by an ordinary one, so copy it out first."""
        for end in self.record.get("ends", []):
            if end >= since and not (path := self.path / f"final_{end}.csv").exists():
                rows = read_table(self.path / "metrics.csv", keys, warn=False)
                if len(rows := rows[rows["iteration"] == end]):
                    write_text(path, rows.to_csv(index=False, na_rep="nan", lineterminator="\n"))

    def refuse_if_lost(self) -> None:
        if not self._is_held():
            raise RunError(
                f"this process has lost its lease on {self.path}, which another may be writing, so "
                "it stops without saving; if none is, add --resume to go on"
            )

    def note(self, **facts: Any) -> None:
        self.refuse_if_lost()
        self.record |= facts
        write_text(self.path / "run.json", json.dumps(self.record, indent=1) + "\n")

    def changed_settings(self, config: Config) -> dict[str, str]:
        """Its length may change, because a run can go on from any of its checkpoints."""
        ignored = MACHINE_SETTINGS | BUDGETS | {"run.iterations"}
        return self._settled(config).differences(self.saved or {}, ignored)

    def _changed_source(self, config: Config) -> list[str]:
        changed = changed_files(self.record.get("source", {}), [config], self.path)
        return [f"the source has changed ({listed(changed)})"] if changed else []


def saved_config(path: Path) -> Path:
    """A run's config.yaml, with its factories made importable from where they were found."""
    for folder in read_record(path).get("factory_folders", []):
        factories.search_in(path.resolve() / folder)
    return path / "config.yaml"
