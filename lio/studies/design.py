"""What a study asks for, and the run that each of its methods needs on each of its games."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field

from lio.alg.registry import CEILING, CONTROL, METHODS
from lio.config import factories, yaml_text
from lio.config.resolve import Source, document_of, resolve
from lio.config.settings import IN_STEPS, Config
from lio.config.suggestions import nearest
from lio.env.base_settings import Count, Label, Settings
from lio.errors import InputError
from lio.plot.statistics import LEAST_SEEDS
from lio.runs.folder import folder_name
from lio.sweep.executors import payload_of
from lio.sweep.space import validated
from lio.training.length import with_length

FOLDER = Path(__file__).parent
_OWN_METHODS = [CONTROL, CEILING, "lio_wages", "lio_auto"]
_FINAL_STEPS = 20_000
_AUDIT_STEPS = 100_000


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


class _Pairs(Settings):
    methods: Entries


class Cell(NamedTuple):
    """One method on one game. It is a job for the executors of `lio sweep`."""

    game: str
    method: str
    config: Config
    metric: str | None
    audit_steps: int

    @property
    def name(self) -> str:
        return f"{self.game}/{self.method}"

    def payload(self) -> str:
        return payload_of("lio.studies.job", self.config, audit_steps=self.audit_steps)


def built_in() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.yaml"))


def from_file(source: str | Path) -> Design:
    """`source` is a YAML file, or the name of a study that comes with lio."""
    if not (Path(source).suffix or source in built_in()):
        raise InputError(f"there is no study {str(source)!r}; {nearest(str(source), built_in())}")
    path = Path(source) if Path(source).suffix else FOLDER / f"{source}.yaml"
    factories.search_in(path.parent if Path(source).suffix else FOLDER.parents[1] / "examples")
    document = yaml_text.read(path)
    for key in document.keys() - Design.model_fields.keys():
        raise InputError(f"{source}: unknown key {key!r}; {nearest(key, Design.model_fields)}")
    design: Design = validated(Design, document, str(source))
    names = [*design.methods, *(f"{g}/{m}" for g in design.games for m in _players(design, g))]
    for name in design.audit.keys() - names:
        raise InputError(f"{source}, audit: there is no {name!r}; {nearest(name, names)}")
    return design


def of_one_game(source: Source, overrides: Mapping[str, Any]) -> Design:
    """Return the study that says whether incentives help in the game of a preset or a config."""
    document, where = document_of(source)
    base, _, method = str(document.pop("base", "outside")).partition("/")
    game: dict[str, Any] = {"base": base, "run.seeds": LEAST_SEEDS}
    for section, values in document.items():
        is_nested = isinstance(values, Mapping) and "." not in section
        game |= {f"{section}.{k}": x for k, x in values.items()} if is_nested else {section: values}
    if method or {"alg.name", "alg.factory"} & {*game, *overrides}:
        raise InputError(
            f"{where} or a setting names a method; choose those with --methods or --add"
        )
    control = resolve({"base": f"{base}/{CONTROL}"} | document, _of_game(overrides))
    env = control.env
    if env.name == "outside" and not env.factory:
        raise InputError("name your game, as in env.factory=my_module:MyEnv")
    if base == "outside":  # an unknown game may have rare rewards, which few episodes would miss
        enough = _FINAL_STEPS // dict(with_length(control).env).get("max_steps", _FINAL_STEPS)
        game.setdefault("run.final_eval_episodes", max(enough, control.run.final_eval_episodes))
    kwargs = getattr(env, "kwargs", {})  # a library's `make` is the same for all its games
    name = folder_name(
        str(kwargs.get("env_id", kwargs.get("id", env.name if env.factory else base)))
    )
    methods: dict[str, dict[str, Any]] = {method: {} for method in _OWN_METHODS}
    return Design(games={name: game}, methods=methods, audit={"lio_wages": _AUDIT_STEPS})


def _of_game(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {key: x for key, x in settings.items() if not key.startswith("alg.")}


def with_methods(design: Design, added: Sequence[str]) -> Design:
    """Each of `added` is a built-in method or `module:Class`, and plays every game."""
    methods = dict(design.methods)
    for name, reference in zip(names_of(added), added, strict=True):
        entry = {}
        if ":" in reference:
            entry = {"alg.factory": reference}
            if methods.get(name, entry) != entry:
                raise InputError(f"the study has a method named {name}; rename {reference}")
        elif reference not in (known := [*methods, *METHODS]):
            raise InputError(f"there is no method {reference!r}; {nearest(reference, known)}")
        methods.setdefault(name, entry)
    everywhere: dict[str, Any] = {name: {} for name in names_of(added)}
    games = {
        game: rules | {"methods": everywhere | _players(design, game)}
        for game, rules in design.games.items()
    }
    return design.model_copy(update={"methods": methods, "games": games})


def _players(design: Design, game: str) -> dict[str, dict[str, Any]]:
    """Return the methods that play a game, each with the settings of that pair."""
    listed = {"methods": design.games[game].get("methods", [*design.methods])}
    players: dict[str, dict[str, Any]] = validated(_Pairs, listed, game).methods
    for name in players.keys() - design.methods.keys():
        raise InputError(f"{game}: there is no method {name!r}; {nearest(name, design.methods)}")
    return players


def names_of(methods: Sequence[str]) -> list[str]:
    return [folder_name(factories.label(reference)) for reference in methods]


def cells(
    design: Design, overrides: Mapping[str, Any], games: Sequence[str] = (), chosen: Any = None
) -> list[Cell]:
    """Return the cells of these games, or of all.

    A method that is not among those `chosen` is left out if the settings do not fit it.
    """
    for name in set(games) - design.games.keys():
        raise InputError(f"the study has no game {name!r}; {nearest(name, design.games)}")
    found = []
    for game in dict.fromkeys(games or design.games):
        rules, players = dict(design.games[game]), _players(design, game)
        preset, metric, _ = (
            rules.pop("base", game),
            rules.pop("metric", None),
            rules.pop("methods", 0),
        )
        for method in filter(players.__contains__, design.methods):
            layers = design.settings, rules, design.methods[method], players[method], overrides
            try:
                config = _config(preset, method, _layered(layers))
            except InputError as error:
                if chosen is None or method in chosen:
                    raise InputError(f"{game}/{method}: {error}") from None
                continue
            steps = design.audit.get(f"{game}/{method}", design.audit.get(method, 0))
            found.append(Cell(game, method, config, metric, steps))
    return found


def _layered(layers: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """The later setting wins, also where a length is given in the other unit."""
    settings: dict[str, Any] = {}
    for layer in layers:
        for pair in ({f"run.{key}" for key in pair} for pair in IN_STEPS.items()):
            if pair & layer.keys():
                settings = {key: x for key, x in settings.items() if key not in pair}
        settings |= layer
    return settings


def _config(preset: str, method: str, settings: dict[str, Any]) -> Config:
    """A user's method keeps its own defaults, and takes only the game's rules and lengths."""
    base = settings.pop("base", CONTROL if "alg.factory" in settings else method)
    if "alg.factory" not in settings:
        return with_length(resolve(f"{preset}/{base}", settings))
    sections = resolve(f"{preset}/{base}", _of_game(settings)).with_one_length()
    own = {key: x for key, x in settings.items() if key.startswith("alg.")}
    return with_length(resolve(sections | {"alg": {}}, own))
