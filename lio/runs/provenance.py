"""What wrote a run: the command, the versions and the source."""

import hashlib
import inspect
import os
import platform
import shlex
import subprocess
import sys
import warnings
from contextlib import suppress
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import Any

import lio.alg
import lio.env
from lio.config.factories import factory_of
from lio.config.settings import Config

_PACKAGES = [Path(package.__file__ or "").resolve().parent for package in (lio.alg, lio.env)]
# By the digest of their `alg/` and `env/`: earlier releases, whose results this one repeats.
_RELEASES = {"9b819f592b62d7ba": "0.1.0"}


def source_hashes(config: Config) -> dict[str, str]:
    """A hash of each file of `alg/` and `env/`, and of the files that define a user's factories."""
    files = {
        path.relative_to(package.parent).as_posix(): path
        for package in _PACKAGES
        for path in sorted(package.rglob("*.py"))
    }
    for section in ("env", "alg"):
        if getattr(config, section).factory:
            factory = factory_of(config, section)
            for part in getattr(factory, "__mro__", [factory]):
                with suppress(TypeError, OSError):  # built in, or typed into a notebook
                    path = Path(inspect.getfile(part)).resolve()
                    if path.is_file() and path not in files.values() and part.__module__ != "abc":
                        files[path.name] = path
    return {
        name: hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()[:16]
        for name, path in files.items()
    }


def factory_folders(config: Config, run_folder: Path) -> list[str]:
    """Where the user's factories were imported from, relative to the run."""
    folders = []
    for section in ("env", "alg"):
        if reference := getattr(config, section).factory:
            module = sys.modules.get(factory_of(config, section).__module__)
            if file := getattr(module, "__file__", None):
                depth = reference.partition(":")[0].count(".") + (Path(file).stem == "__init__")
                folders.append(
                    os.path.relpath(Path(file).resolve().parents[depth], run_folder.resolve())
                )
    return folders


def digest(hashes: dict[str, str]) -> str:
    return hashlib.sha256(repr(sorted(hashes.items())).encode()).hexdigest()[:16]


def changed_files(old: dict[str, str], new: dict[str, str]) -> list[str]:
    """Name the files whose hashes differ. An upgrade from an unedited release is no change."""
    library = ("alg/", "env/")
    release = _RELEASES.get(digest({k: x for k, x in old.items() if k.startswith(library)}))
    if release:
        warnings.warn(
            f"this was begun by lio {release}, and goes on with the present code", stacklevel=2
        )
    changed = sorted(name for name in old | new if old.get(name) != new.get(name))
    return [name for name in changed if not (release and name.startswith(library))]


def this_start(device: str, iteration: int) -> dict[str, Any]:
    versions = {"python": platform.python_version()}
    for package in ("lio", "tensorflow", "keras", "numpy"):
        with suppress(metadata.PackageNotFoundError):  # lio also runs uninstalled
            versions[package] = metadata.version(package)
    return {
        "time": datetime.now(UTC).isoformat(timespec="seconds"),
        "iteration": iteration,
        "command": shlex.join([Path(sys.argv[0]).name, *sys.argv[1:]]),
        "device": device,
        "versions": versions,
        "git_commit": _git_commit(),
    }


def _git_commit() -> str | None:
    checkout = _PACKAGES[0].parent
    if not (checkout / ".git").exists():
        return None
    try:
        command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
        return subprocess.check_output(
            command, cwd=checkout, text=True, stderr=subprocess.DEVNULL
        ).strip()
    except (OSError, subprocess.CalledProcessError):
        return None
