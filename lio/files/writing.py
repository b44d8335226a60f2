"""Writes that a crash or a full disk cannot leave half done."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from lio.errors import InputError

PARTIAL = ".partial"
# The tables that training wrote, each with a file that marks its folder.
_RESULTS = [
    *[("metrics.csv", "run.json"), ("final_*.csv", "run.json"), ("log.csv", "config.json")],
    *[("ranking.csv", "sweep.json"), ("winner.csv", "sweep.json")],
]


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put `path` into any OSError: a failed write does not say which file it was."""
    try:
        yield
    except OSError as error:
        raise OSError(f"cannot write {path}: {error.strerror or error}") from error


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write a file that takes the place of `path` only once it is whole and on disk."""
    partial = path.with_name(path.name + PARTIAL)
    try:
        with naming(path):
            with partial.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode(errors="backslashreplace"))


def output_path(chosen: str | None, default: Path) -> Path:
    """Where a command writes: `--out`, which must be the same kind of file as `default`."""
    if chosen is None:
        return default
    path = Path(chosen)
    if path.suffix.lower() != default.suffix:
        raise InputError(f"--out must name a {default.suffix} file, not {chosen!r}")
    real = path.resolve()
    for pattern, marker in _RESULTS:
        if Path(real.as_posix().lower()).match(pattern) and real.with_name(marker).exists():
            raise InputError(f"--out would overwrite the results in {real}")
    with naming(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    return path


def path_from(start: Path, target: Path) -> str:
    """Return the way from one folder to another, which across Windows's drives is absolute."""
    try:
        return os.path.relpath(target, start.resolve())
    except ValueError:
        return str(target)


def folder_name(text: str) -> str:
    return re.sub(r"[^\w.-]+", "_", text)
