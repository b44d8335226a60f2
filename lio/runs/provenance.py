"""What wrote a run: the command, the versions and the source."""

import hashlib
import platform
import shlex
import subprocess
import sys
import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import Any

import lio
from lio.compat.releases import release_of
from lio.config.factories import factory_of
from lio.config.settings import Config
from lio.runs.files import path_from
from lio.runs.fingerprint import fingerprint, has_no_file
from lio.runs.sources import (
    LIBRARY,
    data_files,
    factory_parts,
    installed_files,
    is_source,
    library_files,
    located,
    user_files,
)
from lio.terminal import printable

_LONGEST_TEXT = 2**24  # bytes; a larger file is hashed in pieces, whatever its line ends


def source_hashes(configs: Sequence[Config], read: Iterable[Path] = ()) -> dict[str, str]:
    """Return a hash of each file that makes the runs, and of each class that has no file.

    `read` are the data files that the user's code has been seen to read.
    """
    # A user's package may be named like one of the library's.
    own = {"./" * name.startswith(LIBRARY) + name: x for name, x in user_files(configs).items()}
    files = library_files() | own | installed_files(configs) | data_files(configs, read)
    hashes = {name: _hash_of(path) for name, path in files.items()}
    for part in filter(has_no_file, factory_parts(configs)):
        hashes[part.__qualname__] = _hash(repr(fingerprint(part, part.__module__)).encode())
    return hashes


def _hash_of(path: Path) -> str:
    if path.stat().st_size < _LONGEST_TEXT:
        return _hash(path.read_bytes())
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def _hash(text: bytes) -> str:
    return hashlib.sha256(text.replace(b"\r\n", b"\n")).hexdigest()[:16]


def factory_folders(config: Config, run_folder: Path) -> list[str]:
    """Where the user's factories were imported from, relative to the run."""
    folders = []
    for section in ("env", "alg"):
        if reference := getattr(config, section).factory:
            module = sys.modules.get(factory_of(config, section).__module__)
            if file := getattr(module, "__file__", None):
                depth = reference.partition(":")[0].count(".") + (Path(file).stem == "__init__")
                folders.append(path_from(run_folder, Path(file).resolve().parents[depth]))
    return folders


def digest(hashes: dict[str, str]) -> str:
    return hashlib.sha256(repr(sorted(hashes.items())).encode()).hexdigest()[:16]


def edited_files(recorded: dict[str, str], configs: Sequence[Config]) -> list[str]:
    """Name the recorded files whose hashes now differ. Any new import is an edit to one of them."""
    now = source_hashes(configs)
    for name in recorded.keys() - now:  # this process has yet to load it
        now[name] = _hash_of(path) if (path := located(name)) else ""
    return sorted(name for name in recorded if recorded[name] != now[name])


def changed_files(recorded: dict[str, str], configs: Sequence[Config], what: Path) -> list[str]:
    """Return `edited_files`. An upgrade from an unedited release is no change."""
    library = {name: x for name, x in recorded.items() if name.startswith(LIBRARY)}
    code = {name: x for name, x in library.items() if is_source(name)}
    if release := release_of(code, digest(code)):
        message = f"{what} was made by lio {release}, and is used with the present code"
        warnings.warn(printable(message), stacklevel=2)
        # The first release named a user's files otherwise.
        unchanged = source_hashes(configs).values()
        recorded = {k: x for k, x in recorded.items() if k not in library and x not in unchanged}
    return edited_files(recorded, configs)


def listed(names: list[str], most: int = 20) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most} more" * (len(names) > most)


def this_start(device: str, iteration: int) -> dict[str, Any]:
    versions = {"python": platform.python_version(), "lio": lio.__version__}
    for package in ("tensorflow", "keras", "numpy"):
        with suppress(metadata.PackageNotFoundError):  # as with `tensorflow-cpu`
            versions[package] = metadata.version(package)
    return {
        "time": datetime.now(UTC).isoformat(timespec="seconds"),
        "iteration": iteration,
        "command": shlex.join([Path(sys.argv[0]).name, *sys.argv[1:]]),
        "device": device,
        "versions": versions,
        "git_commit": git_commit(),
    }


def git_commit() -> str | None:
    checkout = Path(lio.__file__).resolve().parents[1]
    if not (checkout / ".git").exists():
        return None
    try:
        command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
        return subprocess.check_output(
            command, cwd=checkout, text=True, stderr=subprocess.DEVNULL
        ).strip()
    except (OSError, subprocess.CalledProcessError):
        return None
