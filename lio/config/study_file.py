"""What a study asks for: which methods play which games, and with which settings."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field

from lio.alg.registry import METHODS
from lio.config import factories
from lio.config.suggestions import nearest, validated
from lio.env.base_settings import Count, Label, Settings
from lio.errors import InputError
from lio.files import yaml_text
from lio.files.writing import folder_name

_PACKAGE = Path(__file__).parents[1]


def _by_name(entries: Any) -> Any:
    """Take a list of names too, and a name with nothing after its colon."""
    if isinstance(entries, list) and all(isinstance(name, str) for name in entries):
        entries = dict.fromkeys(entries)
    return {k: x or {} for k, x in entries.items()} if isinstance(entries, dict) else entries


def _is_a_folder_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w.-]*", name):
        raise ValueError("a name is made of letters, digits, and the marks _ . -")
    return name


Name = Annotated[Label, AfterValidator(_is_a_folder_name)]
Entries = Annotated[dict[Name, dict[str, Any]], BeforeValidator(_by_name), Field(min_length=1)]


class Design(Settings):
    games: Entries
    """Overrides by name. `base` is the preset, `metric` a further column to report, and `methods`
    the only ones to play there, with any overrides of their own."""
    methods: Entries
    """Overrides by name. `base` is the built-in method."""
    settings: dict[str, Any] = {}
    """Overrides for every run."""
    audit: dict[str, Count] = {}
    """The game steps of each best response, by METHOD or GAME/METHOD."""

    def players(self, game: str) -> dict[str, dict[str, Any]]:
        """Return the methods that play a game, each with the settings of that pair."""
        listed = {"methods": self.games[game].get("methods", [*self.methods])}
        players = validated(_Pairs, listed, game).methods
        for name in players.keys() - self.methods.keys():
            raise InputError(f"{game}: there is no method {name!r}; {nearest(name, self.methods)}")
        return {name: players[name] for name in self.methods if name in players}

    def with_methods(self, added: Sequence[str]) -> Self:
        """Each of `added` is a built-in method or `module:Class`, and plays every game."""
        methods = dict(self.methods)
        for name, reference in zip(names_of(added), added, strict=True):
            entry = {"alg.factory": reference} if ":" in reference else {}
            if entry and methods.get(name, entry) != entry:
                raise InputError(f"the study has a method named {name}; rename {reference}")
            if not entry and reference not in (known := [*methods, *METHODS]):
                raise InputError(f"there is no method {reference!r}; {nearest(reference, known)}")
            methods.setdefault(name, entry)
        everywhere: dict[str, Any] = {name: {} for name in names_of(added)}
        games = {k: x | {"methods": everywhere | self.players(k)} for k, x in self.games.items()}
        return self.model_copy(update={"methods": methods, "games": games})


class _Pairs(Settings):
    methods: Entries


def names_of(methods: Sequence[str]) -> list[str]:
    return [folder_name(factories.label(reference)) for reference in methods]


def built_in() -> list[str]:
    return sorted(path.stem for path in _PACKAGE.glob("studies/*.yaml"))


def from_file(source: str | Path) -> Design:
    """`source` is a YAML file, or the name of a study that comes with lio."""
    path, homes = Path(source), [Path(source).parent]
    if not path.suffix:
        if source not in built_in():
            hint = nearest(source, built_in())
            raise InputError(f"there is no study {str(source)!r}; {hint}")
        # The examples stand inside an installed package, and beside that of a clone.
        path, homes = _PACKAGE / "studies" / f"{source}.yaml", [_PACKAGE, _PACKAGE.parent]
        homes = [home / "examples" for home in homes if (home / "examples").exists()][:1]
    for home in homes:
        factories.search_in(home)
    design = validated(Design, yaml_text.read(path), str(source))
    names = [*design.methods, *(f"{g}/{m}" for g in design.games for m in design.players(g))]
    for name in design.audit.keys() - names:
        raise InputError(f"{source}, audit: there is no {name!r}; {nearest(name, names)}")
    return design
