"""Presets: a file per game in lio/presets, crossed with the built-in methods.

A game's file may name another as its `base`. Its `alg` is for the paper's plain learners. Each
entry under `methods` holds further settings, `for` the methods that it lists.
"""

import copy
import functools
from pathlib import Path
from typing import Any

from lio.alg.registry import METHODS
from lio.config.settings import overlaid
from lio.config.suggestions import nearest
from lio.errors import InputError
from lio.files import yaml_text

FOLDER = Path(__file__).parents[1] / "presets"

_parsed = functools.cache(yaml_text.read)  # a sweep resolves thousands of configs


def game_names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.yaml"))


def game(name: str) -> dict[str, Any]:
    """Return a game's file, with its bases worked in."""
    document = copy.deepcopy(_parsed(FOLDER / f"{name}.yaml"))
    base = game(document.pop("base")) if "base" in document else {}
    if "name" in document.get("env", {}):  # another game, to which the base's rules do not apply
        base.pop("env", None)
    methods = base.get("methods", []) + document.get("methods", [])
    return document | overlaid(base, document) | {"methods": methods}


def methods(game_name: str) -> list[str]:
    return [name for name, entry in METHODS.items() if game_name in (entry.games or [game_name])]


def parts(preset: str) -> tuple[str, str]:
    """Return the game and the method of `GAME` or `GAME/METHOD`."""
    game_name, _, method = preset.partition("/")
    if game_name not in game_names():
        raise InputError(
            f"there is no preset or file {preset!r}; {nearest(game_name, game_names())}"
        )
    if (method := method or "lio") not in (choices := methods(game_name)):
        raise InputError(f"{game_name} has no method {method!r}; {nearest(method, choices)}")
    return game_name, method


def for_method(game_name: str, method: str) -> dict[str, Any]:
    """Return the sections of the game, overlaid by the method's and the game's entries for it."""
    document = game(game_name)
    sections = overlaid(document, {"alg": METHODS[method].settings | {"name": method}})
    for entry in document["methods"]:
        sections = overlaid(sections, entry) if method in entry["for"] else sections
    return sections
