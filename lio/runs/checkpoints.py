"""Checkpoints: one .npz of named arrays per iteration, complete or invisible. No pickle."""

import zipfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from lio.errors import InputError
from lio.files.writing import PARTIAL, replacing

FORMAT = 1

Arrays = dict[str, np.ndarray]


class Checkpoints:
    def __init__(self, run_folder: Path) -> None:
        self.folder = run_folder / "checkpoints"

    def iterations(self) -> list[int]:
        return sorted(int(p.stem) for p in self.folder.glob("*.npz") if p.stem.isdecimal())

    def chosen(self, iteration: int | None) -> int:
        """`iteration` if it has a checkpoint; for None, the latest."""
        known = self.iterations()
        if not known:
            raise InputError(f"{self.folder.parent} has no checkpoint")
        if iteration is not None and iteration not in known:
            raise InputError(
                f"{self.folder.parent} has no checkpoint at iteration {iteration}, only {known}"
            )
        return known[-1] if iteration is None else iteration

    def path(self, iteration: int) -> Path:
        return self.folder / f"{iteration:09d}.npz"

    def save(self, iteration: int, arrays: Arrays, keep: Callable[[int], bool]) -> None:
        """Save, then drop earlier checkpoints that `keep` does not want."""
        self.folder.mkdir(exist_ok=True)
        with replacing(self.path(iteration)) as file:
            np.savez(file, allow_pickle=False, format=FORMAT, **arrays)
        for earlier in self.iterations():
            if earlier < iteration and not keep(earlier):
                self.path(earlier).unlink(missing_ok=True)
        for leftover in self.folder.glob(f"*{PARTIAL}"):
            leftover.unlink()

    def load(self, iteration: int) -> Arrays:
        path = self.path(iteration)
        try:
            with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
                arrays = dict(archive)
            version = int(arrays.pop("format"))
        except (OSError, ValueError, KeyError, EOFError, TypeError, zipfile.BadZipFile) as error:
            raise InputError(
                f"{path} is damaged, or is not a checkpoint ({type(error).__name__}); "
                "remove it to fall back on the one before"
            ) from None
        if version > FORMAT:
            raise InputError(
                f"{path} has format {version}, and this lio reads up to {FORMAT}; upgrade lio"
            )
        return arrays
