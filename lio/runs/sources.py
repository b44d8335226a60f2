"""The files that make a run: those that its code names.

That starts from the method, the learner, the game and the settings. It follows each import, and in
a user's code each text that names a module or a data file. Installed libraries are left out.
"""

import ast
import functools
import importlib.util
import itertools
import re
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import lio.alg
from lio.alg.registry import LEARNERS
from lio.config.factories import factory_of, script_name
from lio.config.settings import Config
from lio.env.settings import KeywordSettings

LIBRARY = ("lio/alg/", "lio/env/")
_EVERY_RUN = ["core.iteration", "core.evaluation", "wrappers.normalized", "wrappers.scaled_rewards"]
_MOST_FILES = 10_000  # of a folder of data

Files = dict[str, Path]  # by the path under which each is imported or opened


def files_of(configs: Sequence[Config]) -> Files:
    files: Files = {}
    texts = [text for config in configs for text in _texts_of(config)]
    modules = [*texts, *(name for config in configs for name in _modules_of(config))]
    for text in texts:
        files |= _data(text, Path.cwd(), Path())
    seen = set()
    while modules:
        if (module := modules.pop()) in seen:
            continue
        seen.add(module)
        for name, path in _module_files(module.partition(":")[0]):
            if name not in files:
                files[name] = path
                imports, texts = _named_in(path.read_bytes(), Path(name).parent.parts)
                texts = [] if name.startswith(LIBRARY) else texts
                modules += [*imports, *texts]
                for text in texts:
                    files |= _data(text, Path.cwd(), Path())
                    files |= _data(text, path.parent, Path(name).parent)
    return dict(sorted(files.items()))


def factory_parts(configs: Sequence[Config]) -> list[Any]:
    """Return the factories, and the classes that they inherit from."""
    factories = [factory_of(config, section) for config in configs for section in ("env", "alg")]
    return [part for factory in factories for part in getattr(factory, "__mro__", [factory])]


def is_installed(file: str | Path) -> bool:
    if Path(file).is_relative_to(Path(lio.__file__).parent):
        return False
    is_standard = Path(file).is_relative_to(sysconfig.get_path("stdlib"))
    return is_standard or not {"site-packages", "dist-packages"}.isdisjoint(Path(file).parts)


def _modules_of(config: Config) -> list[str]:
    learner = LEARNERS[getattr(config.alg, "learner", "policy_gradient")]
    modules = [f"lio.alg.{name}" for name in (*_EVERY_RUN, learner)]
    if isinstance(config.env, KeywordSettings):
        modules += ["lio.env.adapters.game", "lio.env.adapters.jax_game"]
    return modules + [part.__module__ for part in factory_parts([config])]


def _texts_of(config: Config) -> Iterator[str]:
    """Yield the texts among the settings that a user's factory is given."""

    def within(value: Any) -> Iterator[str]:
        if isinstance(value, str | Path):
            yield str(value)
        elif isinstance(value, dict | list | tuple):
            for each in value.values() if isinstance(value, dict) else value:
                yield from within(each)

    for settings in (x for x in (config.env, config.alg) if x.factory):
        own = settings.model_fields_set - {"name", "learner"}
        yield from within([getattr(settings, key) for key in own])


def _module_files(module: str) -> Iterator[tuple[str, Path]]:
    """Yield the file of a module and those of its packages, without importing any."""
    parts = module.split(".")
    if module in ("__main__", script_name()):
        if file := getattr(sys.modules["__main__"], "__file__", None):
            yield f"{script_name().replace('.', '/')}.py", Path(file)
        return
    if module.startswith(("lio.alg.", "lio.env.")):
        folders, parts, home = [Path(lio.alg.__file__).resolve().parents[1]], parts[1:], "lio/"
        if "registry" in parts:  # a new line there changes no run
            return
    elif parts[0] != "lio" and all(map(str.isidentifier, parts)):
        folders, home = _folders_with(parts[0]), ""
    else:
        return
    for folder, count in itertools.product(folders, range(1, len(parts) + 1)):
        for name in ("/".join(parts[:count]) + end for end in (".py", "/__init__.py")):
            if (folder / name).is_file():
                yield home + name, folder / name


def _folders_with(top: str) -> list[Path]:
    with suppress(ValueError):  # it is loaded, and has no file
        if spec := importlib.util.find_spec(top):
            places = spec.submodule_search_locations or [str(spec.origin)] * spec.has_location
            return [Path(x).parent for x in places if not is_installed(x)]
    return []


@functools.cache
def _named_in(code: bytes, package: tuple[str, ...]) -> tuple[list[str], list[str]]:
    """Return a module's imports and its texts, leaving out what only runs as a script."""
    imports, texts = [], []
    with suppress(SyntaxError, ValueError):  # Python will name that, if it is ever imported
        body = ast.parse(code).body
        kept = (x for x in body if not (isinstance(x, ast.If) and "__main__" in ast.dump(x.test)))
        for node in itertools.chain(*map(ast.walk, kept)):
            if isinstance(node, ast.Import):
                imports += [each.name for each in node.names]
            elif isinstance(node, ast.ImportFrom):
                start = package[: len(package) + 1 - node.level] if node.level else ()
                place = [*start, *filter(None, [node.module])]
                imports += [".".join([*place, each.name.strip("*") or "_"]) for each in node.names]
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                texts.append(node.value)
            elif isinstance(node, ast.JoinedStr):  # f"level_{k}.txt" names every level
                pattern = "".join(
                    str(x.value) if isinstance(x, ast.Constant) else "*" for x in node.values
                )
                texts += re.findall(r"^[\w*/.-]+\.\w+$", re.sub(r"\*+", "*", pattern))
    return imports, texts


def _data(text: str, folder: Path, home: Path) -> Files:
    """Return the data that `text` names from `folder`. A folder with code or runs is no data."""
    try:
        paths, is_inside = [folder / text], not (Path(text).is_absolute() or ".." in text)
        if is_inside and Path(text).parts and (paths[0].is_dir() or re.search(r"\*.*\.\w", text)):
            found = paths[0].rglob("*") if paths[0].is_dir() else folder.glob(text)
            paths = list(itertools.islice(found, _MOST_FILES))
        if any(x.suffix == ".py" or x.name in ("run.json", "sweep.json", ".lock") for x in paths):
            return {}
        names = {x: home / (x.relative_to(folder) if is_inside else text) for x in paths}
        return {name.as_posix(): x for x, name in names.items() if x.is_file() and _is_data(name)}
    except (OSError, ValueError):  # it is text, and no path
        return {}


def _is_data(name: Path) -> bool:
    is_hidden = any(re.match(r"[.#]\w|.*~$", part) for part in name.parts[-2:])
    return not is_hidden and name.suffix not in (".pyc", ".ipynb")
