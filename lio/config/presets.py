"""Presets: a file per game in lio/presets, crossed with the methods in methods.yaml.

A game's file may name another as its `base`, and adds to or changes the methods under `methods`.
"""

import copy
import functools
from pathlib import Path
from typing import Any

from lio.config import yaml_text
from lio.config.settings import SECTIONS
from lio.config.suggestions import nearest
from lio.errors import InputError

FOLDER = Path(__file__).parents[1] / "presets"


_parsed = functools.cache(yaml_text.read)  # a sweep resolves thousands of configs


def _read(name: str) -> dict[str, Any]:
    return copy.deepcopy(_parsed(FOLDER / f"{name}.yaml"))


def game_names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.yaml") if path.stem != "methods")


def game(name: str) -> dict[str, Any]:
    document = _read(name)
    if "base" not in document:
        return document
    base = game(document.pop("base"))
    if "name" in document.get("env", {}):  # another game, to which the base's rules do not apply
        del base["env"]
    return _merged(base, document)


def methods(game: dict[str, Any]) -> dict[str, Any]:
    """Those that users can name. An entry without `about` is only a base for others."""
    return {name: entry for name, entry in _entries(game).items() if entry.get("about")}


def _entries(game: dict[str, Any]) -> dict[str, Any]:
    return _merged(_read("methods"), game.get("methods", {}))


def find(preset: str) -> dict[str, Any]:
    """The sections of `GAME` or `GAME/METHOD`."""
    game_name, _, method_name = preset.partition("/")
    if game_name not in game_names():
        raise InputError(
            f"there is no preset or file {preset!r}; {nearest(game_name, game_names())}"
        )
    document = game(game_name)
    method_name, choices = method_name or "lio", methods(document)
    if method_name not in choices:
        hint = nearest(method_name, choices)
        raise InputError(f"{game_name} has no method {method_name!r}; {hint}")
    entries = _entries(document)

    def sections(name: str) -> dict[str, Any]:
        entry = entries[name]
        base = sections(entry["base"]) if "base" in entry else document
        if entry.get("same_in_every_game"):
            base = base | {"alg": {}}
        return {key: _merged(base.get(key, {}), entry.get(key, {})) for key in SECTIONS}

    return sections(method_name)


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    result = dict(base)
    for key, value in changes.items():
        both = isinstance(value, dict) and isinstance(base.get(key), dict)
        result[key] = _merged(base[key], value) if both else value
    return result
