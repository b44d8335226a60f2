"""Finding the files that make a run: `alg/`, `env/`, a user's factories, and what they import."""

import ast
import importlib.util
import inspect
import re
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

import lio.alg
import lio.env
from lio.config.factories import factory_of, script_name
from lio.config.settings import Config

LIBRARY = ("alg/", "env/")
_PACKAGES = [Path(package.__file__ or "").resolve().parent for package in (lio.alg, lio.env)]
_STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib")).resolve()

Files = dict[str, Path]  # by the path under which each is imported


def is_source(name: str) -> bool:
    """Whether Python could import this path. Editors' backups and checkpoints fail that test."""
    return all(part.isidentifier() for part in Path(name).with_suffix("").parts)


def library_files() -> Files:
    files = {
        path.relative_to(package.parent).as_posix(): path
        for package in _PACKAGES
        for path in sorted(package.rglob("*.py"))
    }
    return {name: path for name, path in files.items() if is_source(name)}


def factory_parts(config: Config) -> list[Any]:
    """Return a user's factories, and the classes that they inherit from."""
    sections = [section for section in ("env", "alg") if getattr(config, section).factory]
    factories = [factory_of(config, section) for section in sections]
    return [part for factory in factories for part in getattr(factory, "__mro__", [factory])]


def user_files(config: Config) -> Files:
    """Return the modules that are not installed, and that the factories or the library import."""
    waiting = [module for text in strings_of(config) for module in _referenced(text)]
    waiting += [part.__module__ for part in factory_parts(config)]
    waiting += [name for file in library_files().values() for name in _imports(file, "lio")]
    files, seen = {}, set()
    while waiting:
        module = waiting.pop().replace("__main__", script_name())
        if module not in seen and (path := _own_file(module)):
            is_package = path.stem == "__init__"
            files[module.replace(".", "/") + ("/__init__.py" if is_package else ".py")] = path
            waiting += _imports(path, module if is_package else module.rpartition(".")[0])
        if module not in seen and "." in module:
            waiting.append(module.rpartition(".")[0])
        seen.add(module)
    return dict(sorted(files.items()))


def installed_files(config: Config) -> Files:
    """Return the files that define the factories which are installed, as PettingZoo's are."""
    files = {}
    for part in factory_parts(config):
        with suppress(TypeError, OSError):  # built in, or typed into a notebook
            path = Path(inspect.getfile(part)).resolve()
            if "site-packages" in path.parts and part.__module__.partition(".")[0] != "lio":
                files[part.__module__] = path
    return files


def strings_of(config: Config) -> list[str]:
    """Return every text among the settings of the game and the method."""

    def within(value: Any) -> Iterator[str]:
        if isinstance(value, str | Path):
            yield str(value)
        elif isinstance(value, dict | list | tuple):
            for each in value.values() if isinstance(value, dict) else value:
                yield from within(each)

    return list(within([dict(config.env), dict(config.alg)]))


def _referenced(text: str) -> list[str]:
    """A factory, a Gymnasium id and an entry point all name their module as `module:name`."""
    return re.findall(r"\A([^\W\d][\w.]*):[\w./-]+\Z", text)


def syntax_of(path: Path) -> list[ast.AST]:
    """Return every node of a file, or none if it cannot be read as Python."""
    try:
        return list(ast.walk(ast.parse(path.read_bytes())))
    except (OSError, SyntaxError, ValueError):
        return []


def _imports(path: Path, package: str) -> list[str]:
    return _imports_at(path, package, path.stat().st_mtime_ns)


@cache
def _imports_at(path: Path, package: str, modified: int) -> list[str]:
    return [name for node in syntax_of(path) for name in _named_modules(node, package)]


def _named_modules(node: ast.AST, package: str) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield from _referenced(node.value)
    elif isinstance(node, ast.ImportFrom):
        with suppress(ImportError):
            base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{base}.{alias.name}" for alias in node.names)


def _own_file(module: str) -> Path | None:
    """Find a module's file without importing anything. None if it is lio's own, or installed."""
    top, *rest = module.split(".")
    if top == "lio" or top in sys.builtin_module_names:
        return None
    if module == script_name():
        origin = getattr(sys.modules["__main__"], "__file__", None)
    else:
        try:
            spec = importlib.util.find_spec(top)
        except (ImportError, ValueError):
            return None
        for name in rest:
            inside = spec and spec.submodule_search_locations
            spec = PathFinder.find_spec(name, list(inside)) if inside else None
        origin = spec and spec.origin
    path = Path(origin or "").resolve()
    installed = {"site-packages", "dist-packages"} & set(path.parts)
    is_own = path.suffix == ".py" and not (installed or path.is_relative_to(_STANDARD_LIBRARY))
    return path if is_own and path.is_file() else None
