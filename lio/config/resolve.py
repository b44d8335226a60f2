"""Layering and validation: the classes' defaults, a preset, a file, and then overrides."""

import os
import reprlib
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from lio.alg.learners.settings import LearnerSettings
from lio.alg.registry import LEARNERS, METHODS, loaded
from lio.alg.settings import MethodSettings
from lio.compat import config_of_2020
from lio.compat.settings import REMOVED, upgraded
from lio.config import factories, presets
from lio.config.python_values import plain
from lio.config.settings import IN_STEPS, SECTIONS, Config, RunSettings, overlaid
from lio.config.suggestions import nearest
from lio.env.base_settings import Settings
from lio.env.settings import NOT_RULES, KeywordSettings
from lio.errors import InputError
from lio.files import yaml_text

Source = str | os.PathLike[str] | Mapping[str, Any]
Overrides = Sequence[str] | Mapping[str, Any]
Sections = dict[str, dict[str, Any]]


def resolve(
    source: Source, overrides: Overrides = (), given: Mapping[str, Any] | None = None
) -> Config:
    """`given` holds factories passed as objects, by section."""
    given = {section: factory for section, factory in (given or {}).items() if factory is not None}
    base, typed, is_saved = _layers(source)
    pairs = pairs_of(overrides)
    for key, value in pairs.items():
        _assign(typed, key, value)
    # A saved config has its lengths in both units. An override says which of them is to hold.
    decisive = {key: x for key, x in typed["run"].items() if f"run.{key}" in pairs}
    typed = overlaid(typed, {"run": decisive})
    if any(not key.startswith("run.") for key in pairs):
        in_steps = {key: x for key, x in typed["run"].items() if key in IN_STEPS.values()}
        typed = overlaid(typed, {"run": in_steps | decisive})
    for section, factory in given.items():
        typed[section]["factory"] = factories.reference_to(factory)
    _validated("run", {"run": RunSettings}, typed["run"])  # at once, before TensorFlow is imported

    inherited = _preset(base, typed["alg"])
    classes: dict[str, Any] = {"run": RunSettings}
    for section in ("env", "alg"):
        values = inherited[section] | typed[section]
        classes[section] = factories.settings_class(section, values, given.get(section))
        # The preset may be for another game or method: keep what still applies.
        fields = classes[section].model_fields
        if classes[section] is KeywordSettings and "factory" in typed[section]:
            fields = {}
        if section == "alg" and "factory" in typed[section]:
            _warn_of_dropped(inherited[section], fields, typed[section]["factory"])
        inherited[section] = {k: v for k, v in inherited[section].items() if k in fields}
        if values.get("factory") and "name" not in typed[section]:
            typed[section]["name"] = factories.label(str(values["factory"]))

    kind = classes["alg"]
    inherited["alg"] = {k: x for k, x in inherited["alg"].items() if k not in (kind.brought or ())}
    for key in typed["alg"].keys() - kind.model_fields.keys() if is_saved else ():
        if f"alg.{key}" not in pairs and _learners_with(key):  # it was saved with another learner
            del typed["alg"][key]
    if "episodes_per_update" in typed["alg"]:  # an inherited size in steps would overrule it
        inherited["alg"]["batch_steps"] = None
    if set(_changed(typed["env"], inherited["env"], classes["env"])) - set(NOT_RULES):
        inherited["env"].pop("success_above", None)  # it was the threshold for the preset's rules

    merged = overlaid(inherited, typed)
    config = Config(
        **{section: _validated(section, classes, merged[section]) for section in SECTIONS},
        factories=given,
        typed=frozenset(f"{section}.{key}" for section in SECTIONS for key in typed[section]),
    )
    changed = _changed(typed["alg"], inherited["alg"], classes["alg"])
    _refuse_ignored(config.alg, [key for key in changed if f"alg.{key}" in pairs or not is_saved])
    max_steps = None if config.env.factory else dict(config.env).get("max_steps")
    return config.with_length(max_steps) if max_steps else config


def _refuse_ignored(alg: MethodSettings, chosen: list[str]) -> None:
    problems = [
        f"alg.{key} has no effect {why}" for key, why in alg.unused().items() if key in chosen
    ]
    if "reward_scale" in chosen and not alg.reward_scale:
        problems.append("alg.reward_scale must be above 0, or nothing is left to learn from")
    if problems:
        raise InputError("\n".join(problems))


def _preset(base: str | None, alg: dict[str, Any]) -> Sections:
    """Naming a built-in method in `alg` is the same as naming it in the preset."""
    if base is None:
        entry = None if alg.get("factory") else METHODS.get(str(alg.get("name")))
        return overlaid({}, {"alg": entry.settings if entry else {}})
    game, method = presets.parts(base)
    if "name" in alg and not alg.get("factory"):
        game, method = presets.parts(f"{game}/{alg['name']}")
    return presets.for_method(game, method)


def _learners_with(key: Any) -> list[str]:
    return [name for name, x in LEARNERS.items() if key in loaded(x).Settings.model_fields]


def _warn_of_dropped(preset: dict[str, Any], fields: Mapping[str, Any], factory: Any) -> None:
    theirs = factories.settings_class("alg", preset).model_fields
    if factory and (dropped := [key for key in preset if key in theirs and key not in fields]):
        warnings.warn(
            f"{factory} has no setting {', '.join(f'alg.{key}' for key in dropped)}, so the "
            "preset's values for those are not used",
            stacklevel=3,
        )


def _validated(section: str, classes: dict[str, Any], values: dict[str, Any]) -> Any:
    try:
        return classes[section].model_validate(values)
    except ValidationError as error:
        problems = [_described(section, detail, classes) for detail in error.errors()[:10]]
        raise InputError("\n".join(problems)) from None


def _changed(typed: dict[str, Any], inherited: dict[str, Any], kind: type[Settings]) -> list[str]:
    defaults = {name: field.default for name, field in kind.model_fields.items()}
    return [key for key, value in typed.items() if value != (defaults | inherited).get(key)]


def document_of(source: Source) -> tuple[dict[str, Any], str, bool]:
    """Return a config as it was written, its name for messages, and whether a program wrote it.

    Such a config lists every key, whether or not the method uses it.
    """
    if isinstance(source, Mapping):
        document, where = plain(source), "the config"
    elif _is_file(source):
        factories.search_in(Path(source).parent)
        document, where = yaml_text.read(Path(source)), str(source)
        if config_of_2020.is_legacy(document):
            return config_of_2020.converted(document, where), where, True
        document = upgraded(document, Path(source).parent)
    else:
        document, where = {"base": source}, "the config"
    marks = [document.get(section) for section in ("alg", "run")]
    keys = {key for each in marks if isinstance(each, Mapping) for key in each}
    return document, where, "base" not in document and keys >= {"seats", "first_seed"}


def _layers(source: Source) -> tuple[str | None, Sections, bool]:
    """Return the preset that a config names, its settings, and whether a program wrote them."""
    document, where, is_saved = document_of(source)
    if "sweep" in document:
        raise InputError(f"{where} has a `sweep` section; run it with `lio sweep`")
    base = document.pop("base", None)
    if isinstance(base, str) and Path(base).suffix:
        raise InputError(f"{where}: `base` names a preset, such as er_2_1, and not a file")
    typed: Sections = {name: {} for name in SECTIONS}
    for key, values in document.items():
        if str(key).partition(".")[0] in SECTIONS and "." in key:
            values, key = {key.partition(".")[2]: values}, key.partition(".")[0]
        if key not in SECTIONS:
            raise InputError(
                f"{where}: unknown section {key!r}; {nearest(key, ['base', *SECTIONS])}"
            )
        if not isinstance(values, Mapping | None):
            raise InputError(f"{where}: `{key}` must hold indented `key: value` lines")
        for name in typed[key].keys() & dict(values or {}):
            raise InputError(f"{where}: {key}.{name} is given twice; keep one")
        typed[key] |= values or {}
    return None if base is None else str(base), typed, is_saved


def _is_file(source: str | os.PathLike[str]) -> bool:
    path = Path(source)
    return not isinstance(source, str) or bool(path.suffix) or path.is_absolute() or path.is_file()


def pairs_of(overrides: Overrides) -> dict[str, Any]:
    if isinstance(overrides, Mapping):
        return dict(plain(overrides))
    pairs = {}
    for override in [overrides] if isinstance(overrides, str) else overrides:
        key, equals, text = override.partition("=")
        if not (equals and text.strip()):
            raise InputError(f"{override!r} is not of the form section.key=value")
        if key.strip() in pairs:
            raise InputError(f"{key} is given twice; keep one")
        pairs[key.strip()] = yaml_text.parse(text, key)
    return pairs


def _assign(sections: Sections, key: str, value: Any) -> None:
    section, *path = key.split(".")
    if section not in SECTIONS or not path:
        raise InputError(f"{key!r}: a setting begins with run., env. or alg., as in run.seeds=5")
    table: dict[Any, Any] = sections[section]
    for name in path[:-1]:
        if name.isdecimal() and int(name) in table:  # a seat that a file numbered
            table[name] = table.pop(int(name))
        inner = table.get(name)
        table[name] = dict(inner) if isinstance(inner, Mapping) else {}
        table = table[name]
    table[path[-1]] = value


def _described(section: str, detail: ErrorDetails, classes: dict[str, Any]) -> str:
    where = ".".join([section, *map(str, detail["loc"])])
    if detail["type"] in ("extra_forbidden", "invalid_key"):
        return f"unknown setting {where}; {_hint(section, detail['loc'][-1], where, classes)}"
    message = detail["msg"].removeprefix("Value error, ").removeprefix("Input ")
    if not detail["loc"]:
        return message
    if detail["type"] == "missing":
        return f"{where} is missing"
    message = message.replace("a valid tuple", "a list, such as [0, 1]")
    return f"{where}: {message} (got {reprlib.repr(detail['input'])})"


def _hint(section: str, key: Any, where: str, classes: dict[str, Any]) -> str:
    usual = {"env": factories.settings_class("env", {}), "alg": LearnerSettings} | classes
    for other in (other for other in SECTIONS if key in usual[other].model_fields):
        return f"did you mean {other}.{key}?"
    if section == "alg" and key in REMOVED:
        return "it has been removed; CHANGELOG.md has the upgrade step"
    if section == "alg" and "learner" in classes["alg"].model_fields and _learners_with(key):
        return f"it has no effect unless alg.learner is {' or '.join(_learners_with(key))}"
    if section == "alg":
        kinds = {name: factories.settings_class("alg", {"name": name}) for name in METHODS}
        if owners := [name for name, kind in kinds.items() if key in kind.model_fields]:
            return f"it belongs to other methods: {', '.join(owners)}"
    hint = nearest(where, [f"{section}.{field}" for field in classes[section].model_fields])
    if classes[section] is KeywordSettings:
        hint += f" An argument of your game goes in env.kwargs.{key}"
    return hint
