"""Noticing which data files a user's code reads, so that an edit to one is noticed too."""

import functools
import os
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import Any

_STANDARD_LIBRARY = sysconfig.get_path("stdlib")
_SYSTEM = ("/proc/", "/sys/", "/dev/")
_noting: list[set[Path]] = []


def is_installed(file: str) -> bool:
    return "site-packages" in file or "dist-packages" in file or file.startswith(_STANDARD_LIBRARY)


@contextmanager
def noting_reads(files: set[Path]) -> Iterator[None]:
    """Add to `files` those that the user's code opens for reading, itself or through a library."""
    _listen()
    _noting.append(files)
    try:
        yield
    finally:
        _noting.pop()


@functools.cache  # a hook cannot be removed
def _listen() -> None:
    sys.addaudithook(_heard)


def _heard(event: str, arguments: Any) -> None:
    if event == "open" and _noting and not isinstance(arguments[0], int):
        path, is_read_only = os.fsdecode(arguments[0]), not arguments[2] & (os.O_WRONLY | os.O_RDWR)
        is_data = not (path.endswith(".py") or path.startswith(_SYSTEM) or is_installed(path))
        if is_read_only and is_data and _is_for_user(sys._getframe(1)):
            _noting[-1].add(Path(path).absolute())


def _is_for_user(frame: FrameType | None) -> bool:
    """Whether the user's code is a nearer caller than lio, or than the import of a library."""
    while frame:
        file, module = frame.f_code.co_filename, frame.f_globals.get("__name__") or ""
        if module.startswith(("lio.", "importlib._bootstrap")):
            return False
        if not (is_installed(file) or file.startswith("<frozen")):
            return True
        frame = frame.f_back
    return False
