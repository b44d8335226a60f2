"""What wrote a run: the command, the versions and the source."""

import hashlib
import os
import platform
import re
import shlex
import subprocess
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import Any

import lio
from lio.compat.releases import release_of
from lio.config.factories import factory_of
from lio.config.settings import Config
from lio.files.writing import path_from
from lio.runs.fingerprint import fingerprint, has_no_file
from lio.runs.sources import factory_parts, files_of, is_installed
from lio.terminal import printable

COMMIT = "LIO_COMMIT"  # a job runs a copy of the source, so it is told the commit
_LIBRARY = ("alg/", "env/")
_LONGEST_TEXT = 2**24  # bytes; a larger file is hashed in pieces, whatever its line ends


def source_hashes(configs: Sequence[Config]) -> dict[str, str]:
    """Return a hash of each file that makes the runs, and of each class that has no file."""
    # A user's package may be named like one of the library's.
    files = {
        ("./" * name.startswith(_LIBRARY) + name).removeprefix("lio/"): path
        for name, path in files_of(configs).items()
    }
    for part in factory_parts(configs):  # of an installed game, only the file that defines it
        if "site-packages" in (file := _file_of(part)) and is_installed(file):
            files[part.__module__] = Path(file)
    hashes = {name: hash_of(path) for name, path in files.items()}
    for part in filter(has_no_file, factory_parts(configs)):
        hashes[part.__qualname__] = _hash(repr(fingerprint(part, part.__module__)).encode())
    return hashes


def _file_of(part: Any) -> str:
    return getattr(sys.modules.get(part.__module__), "__file__", None) or ""


def hash_of(path: Path) -> str:
    if path.stat().st_size < _LONGEST_TEXT:
        return _hash(path.read_bytes())
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def _hash(text: bytes) -> str:
    return hashlib.sha256(text.replace(b"\r\n", b"\n")).hexdigest()[:16]


def factory_folders(config: Config, run_folder: Path) -> list[str]:
    """Where the user's own factories were imported from, relative to the run."""
    folders = []
    for section in ("env", "alg"):
        reference, file = getattr(config, section).factory, _file_of(factory_of(config, section))
        if reference and file and not (is_installed(file) or reference.startswith("lio.")):
            depth = reference.partition(":")[0].count(".") + (Path(file).stem == "__init__")
            folders.append(path_from(run_folder, Path(file).resolve().parents[depth]))
    return folders


def digest(hashes: dict[str, str]) -> str:
    return hashlib.sha256(repr(sorted(hashes.items())).encode()).hexdigest()[:16]


def edited_files(recorded: dict[str, str], configs: Sequence[Config]) -> list[str]:
    """Name the recorded files whose hashes now differ. Any new import is an edit to one of them."""
    now = source_hashes(configs)
    return sorted(name for name in recorded.keys() & now if recorded[name] != now[name])


def changed_files(recorded: dict[str, str], configs: Sequence[Config], what: Path) -> list[str]:
    """Return `edited_files`. An upgrade from an unedited release is no change."""
    library = {k: x for k, x in recorded.items() if re.fullmatch(r"(alg|env)/[\w/]+\.\w+", k)}
    if release := release_of(library):
        message = f"{what} was made by lio {release}, and is used with the present code"
        warnings.warn(printable(message), stacklevel=2)
        recorded = {name: x for name, x in recorded.items() if name not in library}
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
        return os.environ.get(COMMIT) or None
    try:
        command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
        return subprocess.check_output(
            command, cwd=checkout, text=True, stderr=subprocess.DEVNULL
        ).strip()
    except (OSError, subprocess.CalledProcessError):
        return None
