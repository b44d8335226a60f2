"""The files that make a run: those of `alg/`, `env/` and the user that Python has loaded for it."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import lio.alg
import lio.env
from lio.config.factories import READ_AT_IMPORT, factory_of, script_name
from lio.config.reads import is_installed
from lio.config.settings import Config

LIBRARY = ("alg/", "env/")
_LIBRARY_ROOT = Path(lio.alg.__file__ or "").resolve().parents[1]
_SUFFIXES = {"__init__", "py"}

Files = dict[str, Path]  # by the path under which each is imported


def is_source(name: str) -> bool:
    """Whether Python could import this path. Editors' backups and checkpoints fail that test."""
    return all(part.isidentifier() for part in Path(name).with_suffix("").parts)


def library_files() -> Files:
    loaded = {name.removeprefix("lio/"): path for name, path in _loaded("lio.")}
    return {name: path for name, path in sorted(loaded.items()) if name.startswith(LIBRARY)}


def user_files(configs: Sequence[Config]) -> Files:
    """Return the loaded modules that are not installed, and that the run's code or settings name.

    The rest, such as the script that starts the run, may change freely.
    """
    own = {
        name: path for name, path in _loaded("") if not name.startswith("lio/") and path.is_file()
    }
    texts = [part.__module__.replace("__main__", script_name()) for part in factory_parts(configs)]
    texts += [text for config in configs for text in strings_of(config)]
    for path in library_files().values():  # whose prose could name anything
        texts += re.findall(r"(?m)^\s*(?:from|import) (?!lio\b).*", path.read_text("utf-8"))
    files: Files = {}
    while texts:
        words = set(re.findall(r"\w+", " ".join(texts)))
        words |= {part for name in files for part in Path(name).parent.parts}  # relative imports
        named = [name for name in own if words >= set(re.findall(r"\w+", name)) - _SUFFIXES]
        texts = [own[name].read_text("utf-8", "replace") for name in named]
        files |= {name: own.pop(name) for name in named}
    return dict(sorted(files.items()))


def installed_files(configs: Sequence[Config]) -> Files:
    """Return the files that define the factories which are installed, as PettingZoo's are."""
    modules = {part.__module__ for part in factory_parts(configs)}
    paths = {
        name: _file_of(sys.modules.get(name)) for name in modules if not name.startswith("lio.")
    }
    return {name: Path(file) for name, file in paths.items() if "site-packages" in file}


def data_files(configs: Sequence[Config], read: Iterable[Path]) -> Files:
    """Return the files that were `read`, that the factories' modules read, or that settings name.

    Each goes by its path from the nearest folder in which `located` looks, so a project can move.
    """
    paths = set(read)
    for config in configs:
        for reference in filter(None, [config.env.factory, config.alg.factory]):
            paths |= READ_AT_IMPORT[reference.partition(":")[0]]
            paths |= {Path(text).absolute() for text in strings_of(config)}
    files = {}
    for path in sorted(filter(os.path.isfile, paths)):  # which takes any text, unlike `is_file`
        inside = [path.relative_to(root) for root in _roots() if path.is_relative_to(root)]
        names = [name.as_posix() for name in sorted(inside, key=lambda name: len(name.parts))]
        files[next((name for name in names if located(name) == path), path.as_posix())] = path
    return files


def _roots() -> list[Path]:
    return [Path(folder).absolute() for folder in [*sys.path, "."]]


def located(name: str) -> Path | None:
    """Find a file of the library or the user by its recorded name, without importing it."""
    roots = [_LIBRARY_ROOT] if name.startswith(LIBRARY) else _roots()
    return next((root / name for root in roots if (root / name).is_file()), None)


def factory_parts(configs: Sequence[Config]) -> list[Any]:
    """Return a user's factories, and the classes that they inherit from."""
    factories = [
        factory_of(config, section)
        for config in configs
        for section in ("env", "alg")
        if getattr(config, section).factory
    ]
    return [part for factory in factories for part in getattr(factory, "__mro__", [factory])]


def strings_of(config: Config) -> list[str]:
    """Return every text among the settings of the game and the method."""

    def within(value: Any) -> Iterator[str]:
        if isinstance(value, str | Path):
            yield str(value)
        elif isinstance(value, dict | list | tuple):
            for each in value.values() if isinstance(value, dict) else value:
                yield from within(each)

    return list(within([dict(config.env), dict(config.alg)]))


def _loaded(prefix: str) -> Iterator[tuple[str, Path]]:
    """Yield those modules by their paths, leaving out the installed ones other than lio's."""
    for name, module in list(sys.modules.items()):
        file = _file_of(module) if name.startswith(prefix) else None
        if file and (prefix or not is_installed(file)):
            stem = name.replace("__main__", script_name()).replace(".", "/")
            yield (
                stem + ("/__init__.py" if Path(file).stem == "__init__" else ".py"),
                Path(file).absolute(),
            )


def _file_of(module: Any) -> str:
    file = getattr(module, "__dict__", {}).get("__file__")  # a lazy module must not wake
    return file if isinstance(file, str) and file.endswith(".py") else ""
