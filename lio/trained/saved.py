"""A run's game, method and weights, restored from a checkpoint."""

import copy
import json
import os
import shutil
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from lio.alg.core.actor import Actor
from lio.alg.core.hyper import Hyper
from lio.alg.method import Method
from lio.assembly import build_game
from lio.compat.readers import reader_of
from lio.compute import runtime, shards
from lio.config.factories import factory_of
from lio.config.resolve import resolve
from lio.config.settings import Config
from lio.env.game import Game
from lio.errors import InputError
from lio.files import yaml_text
from lio.files.writing import path_from, write_text
from lio.runs import archive
from lio.runs.checkpoints import Checkpoints
from lio.runs.folder import saved_config
from lio.runs.provenance import changed_files, listed
from lio.runs.run import read_record
from lio.terminal import printable
from lio.trained.seating import build_seated
from lio.trained.unwrapped import player

Rows = Sequence[int] | np.ndarray


class Saved:
    """Imports the factories that the run's config names."""

    def __init__(
        self,
        run: str | os.PathLike[str],
        iteration: int | None = None,
        given: Mapping[str, Any] | None = None,
    ) -> None:
        """`given` holds factories by section, in place of those that the config names."""
        self.path = Path(run)
        config_file = saved_config(self.path)
        checkpoints = Checkpoints(self.path)
        self.iteration = checkpoints.chosen(iteration)
        self.arrays = checkpoints.load(self.iteration)
        self.seeds: list[int] = self.arrays["seed"].tolist()
        runtime.prepare()
        self.config = resolve(config_file, {"run.device": "auto", "run.threads": None}, given)
        self._initializers: dict[int, Any] = {}
        self.factory = reader_of(factory_of(self.config, "alg"), self.arrays)

        record = read_record(self.path)
        if iteration is None and (end := max(record.get("ends", [0]))) > self.iteration:
            self._warn(f"lacks its checkpoint at iteration {end:,}; using {self.iteration:,}")
        if changed := changed_files(record.get("source", {}), [self.config], self.path):
            remedy = "; `lio evaluate --own-code` uses the run's copy"
            remedy *= (self.path / archive.NAME).exists()
            self._warn(f"was trained before these changed: {listed(changed)}{remedy}")

    def at(self, iteration: int) -> "Saved":
        """Return another checkpoint of this run, which shares whatever has been built so far."""
        arrays = Checkpoints(self.path).load(iteration)
        other = self.played_by(reader_of(factory_of(self.config, "alg"), arrays))
        other.iteration, other.arrays = iteration, arrays
        vars(other).pop("diverged_at", None)
        return other

    def played_by(self, factory: Any) -> "Saved":
        """Return this checkpoint in the method that `factory` makes."""
        other = copy.copy(self)
        if factory is not self.factory:
            other.factory, other._initializers = factory, {}
            for name in ("_built", "player"):
                vars(other).pop(name, None)
        return other

    def _warn(self, message: str) -> None:
        warnings.warn(printable(f"{self.path} {message}"), stacklevel=4)

    @cached_property
    def diverged_at(self) -> np.ndarray:
        """Return `[seed]`: 0, or the iteration by which some of its state was non-finite."""
        state = [x for name, x in self.arrays.items() if name.startswith("method/")]
        finite = np.all([np.isfinite(x).reshape(len(x), -1).all(axis=1) for x in state], axis=0)
        marked = self.arrays["diverged_at"]
        return np.where((marked > 0) | finite, marked, max(self.iteration, 1))

    @cached_property
    def device(self) -> runtime.Device:
        return runtime.start(self.config.run)

    @cached_property
    def _built(self) -> tuple[Game, Method]:
        _ = self.device
        config = replace(self.config, factories={**self.config.factories, "alg": self.factory})
        return build_seated(config, seat_sources(config, self.path))

    @property
    def game(self) -> Game:
        """As the method met it."""
        return self._built[0]

    @property
    def method(self) -> Method:
        return self._built[1]

    @cached_property
    def real_game(self) -> Game:
        _ = self.device
        return build_game(self.config)

    @cached_property
    def player(self) -> Actor:
        """The method as a player of the real game."""
        return player(self.method, self.game)

    def rows(self, seeds: Sequence[int] | None = None) -> list[int]:
        """Where `seeds` stand in the checkpoint. None is all that have stayed finite."""
        rows = []
        for seed in self.seeds if seeds is None else seeds:
            if not (isinstance(seed, int | np.integer) and self.seeds[0] <= seed <= self.seeds[-1]):
                first, last = self.seeds[0], self.seeds[-1]
                raise InputError(
                    f"{self.path} has no seed {seed!r}; its seeds are {first} to {last}"
                )
            row = int(seed - self.seeds[0])
            if at := self.diverged_at[row]:
                message = f"seed {seed} of {self.path} went non-finite at iteration {at:,}"
                if seeds is not None:
                    raise InputError(message)
                warnings.warn(f"{message}, and is left out", stacklevel=2)
            else:
                rows.append(row)
        if not rows:
            raise InputError(f"no seed of {self.path} is left to use")
        return rows

    def copy_to(self, target: Path) -> None:
        """Write a folder that holds just this checkpoint, and opens as a `Saved`."""
        shutil.rmtree(target, ignore_errors=True)  # left by a start that was cut short
        target.mkdir(parents=True)
        record = read_record(self.path)
        record["factory_folders"] = [
            path_from(target, self.path.resolve() / folder)
            for folder in record.get("factory_folders", [])
        ]
        write_text(target / "run.json", json.dumps(record, indent=1))
        write_text(target / "config.yaml", yaml_text.dump(self.config.as_dict()))
        Checkpoints(target).save(self.iteration, self.arrays, keep=lambda _: True)
        keep_copies(seat_sources(self.config, self.path), target)

    def learners_state(self, rows: Rows) -> Any:
        """Return their state, as a run that resumed from this checkpoint would have it."""
        state = self.played_by(factory_of(self.config, "alg")).shard(rows).method
        return state.inner if self.config.alg.seats else state

    def shard(self, rows: Rows) -> shards.Shard:
        if len(rows) not in self._initializers:
            self._initializers[len(rows)] = shards.initializer(self.method, len(rows))
        fresh = self._initializers[len(rows)](self.arrays["seed"][rows])
        return shards.restored(fresh, self.arrays, np.asarray(rows))

    def weights(self, rows: Rows) -> Any:
        """What the method plays with, a replica per row."""
        shard = self.shard(rows)
        return self.method.weights(shard.method, Hyper(shard.numbers, shard.iteration))


def seat_sources(config: Config, folder: Path | None) -> dict[int, list[Saved]]:
    """Return the runs that `alg.seats` names, by seat: once `folder` has started, its copies."""
    started = folder if folder and Checkpoints(folder).iterations() else None
    return {
        number: [
            _only(_copy(started, number, index)) if started else Saved(run, seat.iteration)
            for index, run in enumerate(seat.runs)
        ]
        for number, seat in config.alg.seats.items()
    }


def _only(copy: Path) -> Saved:
    return Saved(copy, Checkpoints(copy).chosen(None))


def keep_copies(sources: Mapping[int, list[Saved]], folder: Path) -> None:
    """A run keeps copies of its seated agents, so it does not depend on their own runs."""
    for number, runs in sources.items():
        for index, saved in enumerate(runs):
            saved.copy_to(_copy(folder, number, index))


def _copy(folder: Path, seat: int, index: int) -> Path:
    return folder / "seats" / f"{seat}-{index}"
