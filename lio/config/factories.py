"""Finding the game and the method that a config names. This is where a user's code is imported."""

import importlib
import sys
from collections.abc import Mapping
from functools import reduce
from pathlib import Path
from typing import Any

from lio.alg.registry import METHODS
from lio.alg.settings import MethodSettings
from lio.config.settings import Config
from lio.config.suggestions import nearest
from lio.env.base_settings import Settings
from lio.env.registry import GAMES
from lio.env.settings import GameSettings, KeywordSettings
from lio.errors import InputError, described

_REFERENCES = {
    "env": {name: f"lio.env.{place}" for name, (place, _) in GAMES.items()},
    "alg": {name: f"lio.alg.{entry.place}" for name, entry in METHODS.items()},
}
_BASES: dict[str, type[Settings]] = {"env": GameSettings, "alg": MethodSettings}
_UNDECLARED: dict[str, type[Settings]] = {"env": KeywordSettings, "alg": MethodSettings}


def search_in(folder: Path) -> None:
    """Let factories be imported from `folder`, without shadowing any installed module."""
    if str(folder.resolve()) not in sys.path:
        sys.path.append(str(folder.resolve()))


def settings_class(section: str, values: Mapping[str, Any], factory: Any = None) -> Any:
    """The class that validates `section`. For a built-in game this imports no TensorFlow."""
    if factory is None and values.get("factory") is not None:
        factory = _imported(section, values["factory"])
    if factory is None:
        name = values.get("name", _BASES[section].model_fields["name"].default)
        reference = _registered(section, name)
        if section == "env" and GAMES[name][1]:
            return GAMES[name][1]
        factory = _imported(section, reference)
    declared: Any = getattr(factory, "Settings", _UNDECLARED[section])
    if _BASES[section] not in getattr(declared, "__mro__", ()):
        raise InputError(
            f"{section}.factory: its `Settings` must subclass "
            f"lio.{section}.{_BASES[section].__name__}"
        )
    return declared.with_learner(values.get("learner")) if section == "alg" else declared


def factory_of(config: Config, section: str) -> Any:
    if section in config.factories:
        return config.factories[section]
    settings = getattr(config, section)
    return _imported(section, settings.factory or _registered(section, settings.name))


def method_label(config: Config) -> str:
    """The method's name in figures and tables."""
    if not config.alg.factory:
        return METHODS[config.alg.name].label
    return str(vars(factory_of(config, "alg")).get("label", config.alg.name))


def reference_to(factory: Any) -> str:
    """`module:name`, under which a later process could import `factory`."""
    if not hasattr(factory, "__qualname__"):  # its arguments would be missing from config.yaml
        raise InputError(
            f"a factory must be a class or a function, not a {type(factory).__name__}; "
            "give its arguments as settings or as env.kwargs"
        )
    module = factory.__module__
    if "<locals>" in factory.__qualname__:  # PettingZoo's factories are made by other functions
        for name in sorted(sys.modules, key=len):
            for key, value in getattr(sys.modules[name], "__dict__", {}).items():
                if value is factory and name != "__main__":
                    return f"{name}:{key}"
    if module == "__main__":
        module = script_name()
    return f"{module}:{factory.__qualname__}"


def script_name() -> str:
    """The running script's name as a module; in a notebook, `__main__`."""
    main = sys.modules["__main__"]
    return getattr(main.__spec__, "name", None) or Path(getattr(main, "__file__", "__main__")).stem


def label(reference: str) -> str:
    """A factory's name, or its module's where the name is one that every PettingZoo game has."""
    module, _, name = reference.rpartition(":")
    return module.rpartition(".")[2] if name in ("env", "raw_env", "parallel_env") else name


def _registered(section: str, name: Any) -> str:
    registry = _REFERENCES[section]
    if not isinstance(name, str) or name not in registry:
        raise InputError(f"{section}.name: there is no {str(name)!r}; {nearest(name, registry)}")
    return registry[name]


def _imported(section: str, reference: Any) -> Any:
    module_name, _, name = str(reference).partition(":")
    if not (name and all(part.isidentifier() for part in module_name.split("."))):
        raise InputError(f"{section}.factory must be `module:name`, not {reference!r}")
    if "<" in name:
        raise InputError(
            f"{section}.factory: {reference} is a lambda or stands inside a function, so it cannot "
            "be imported again; define it at the top level of a module, or pass it to lio.load"
        )
    search_in(Path.cwd())
    try:
        # Importing the running script would run it a second time.
        own_name = "__main__" if module_name == script_name() else module_name
        module = importlib.import_module(own_name)
    except ModuleNotFoundError as error:
        raise InputError(
            f"{section}.factory: cannot import {module_name} ({error}); modules are looked for "
            "in the current folder and beside the config file, or set PYTHONPATH to its folder"
        ) from None
    except Exception as error:
        raise InputError(
            f"{section}.factory: importing {module_name} failed: {described(error)}"
        ) from error
    try:
        factory = reduce(getattr, name.split("."), module)
    except AttributeError:
        if module_name == "__main__":
            argument = "method" if section == "alg" else "game"
            raise InputError(
                f"{section}.factory: {name} was defined in a notebook; define it again, and pass "
                f"it as in lio.load(run, {argument}={name})"
            ) from None
        raise InputError(f"{section}.factory: {module.__file__} defines no {name!r}") from None
    if not callable(factory):
        raise InputError(f"{section}.factory: {reference} is not a class or a function")
    return factory
