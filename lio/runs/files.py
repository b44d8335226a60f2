"""Writes that a crash or a full disk cannot leave half done."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from lio.errors import InputError

PARTIAL = ".partial"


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
    if path.name == "metrics.csv" and path.with_name("run.json").exists():
        raise InputError(f"--out would overwrite the metrics of {path.parent}")
    with naming(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    return path
