"""The run that each method of a study needs on each of its games."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from lio.alg.registry import CEILING, CONTROL
from lio.alg.settings import SHORT_EPISODE
from lio.analysis.statistics import LEAST_SEEDS
from lio.config.resolve import Source, document_of, resolve
from lio.config.settings import IN_STEPS, Config
from lio.config.study_file import Design
from lio.config.suggestions import nearest
from lio.errors import InputError
from lio.files.writing import folder_name
from lio.jobs.job import Job
from lio.training.length import with_length

_OWN_METHODS = [CONTROL, CEILING, "lio_wages", "lio_auto"]
HORIZONS = f"{CEILING}_short", f"{CEILING}_whole"
_GROWTH = 4  # times its length, up to which a run of one game trains on until it has settled
_FINAL_STEPS = 20_000
_AUDIT_STEPS = 100_000


@dataclass(frozen=True, kw_only=True)
class Cell(Job):
    """One method on one game. Its options are those of `lio.studies.job.work`."""

    game: str
    method: str
    metric: str | None


def cell(design: Design, game: str, method: str, overrides: Mapping[str, Any]) -> Cell:
    rules = {key: x for key, x in design.games[game].items() if key != "methods"}
    name, preset, metric = f"{game}/{method}", rules.pop("base", game), rules.pop("metric", None)
    layers = design.settings, rules, design.methods[method], design.players(game)[method], overrides
    try:
        config = _config(preset, method, _layered(layers))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    options = {"audit_steps": design.audit.get(name, design.audit.get(method, 0))}
    work = "lio.studies.job:work"
    return Cell(name, config, work, options, game=game, method=method, metric=metric)


def cells(
    design: Design,
    overrides: Mapping[str, Any],
    games: Sequence[str] = (),
    chosen: Container[str] | None = None,
) -> list[Cell]:
    """Return the cells of these games, or of all.

    A method that is not among those `chosen` is left out if the settings do not fit it.
    """
    for name in set(games) - design.games.keys():
        raise InputError(f"the study has no game {name!r}; {nearest(name, design.games)}")
    found = []
    for game in dict.fromkeys(games or design.games):
        for method in design.players(game):
            try:
                found.append(cell(design, game, method, overrides))
            except InputError:
                if chosen is None or method in chosen:
                    raise
    return found


def of_one_game(source: Source, overrides: Mapping[str, Any]) -> Design:
    """Return the study that says whether incentives help in the game of a preset or a config."""
    document, where, _ = document_of(source)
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


def growing(cell: Cell) -> Cell:
    """Let a run train on until it has settled, unless the user has given it a length."""
    is_fixed = {"run.steps", "run.iterations"} & cell.config.typed
    return cell if is_fixed else replace(cell, options=cell.options | {"growth": _GROWTH})


def at_other_horizon(ceiling: Cell) -> Cell:
    """Return the summed reward with a short horizon, or a whole episode's if its own is short."""
    config = ceiling.config
    steps = dict(config.env).get("max_steps", SHORT_EPISODE)
    is_short = (1 - dict(config.alg.for_game(steps))["gamma"]) * steps > 1
    gamma = 1 - 0.1 / steps if is_short else 1 - 1 / max(steps / 10, 2)
    method, config = HORIZONS[is_short], config.updated("alg", gamma=gamma)
    return replace(ceiling, name=f"{ceiling.game}/{method}", method=method, config=config)


def _of_game(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {key: x for key, x in settings.items() if not key.startswith("alg.")}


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
