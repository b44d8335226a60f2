"""Layering and validation: defaults, then a preset, then a file, then overrides."""

import os
import reprlib
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from lio.alg.registry import METHODS
from lio.config import factories, legacy, presets, yaml_text
from lio.config.python_values import plain
from lio.config.settings import SECTIONS, Config, RunSettings
from lio.config.suggestions import nearest
from lio.env.base_settings import Settings
from lio.env.settings import NOT_RULES, KeywordSettings
from lio.errors import InputError

Source = str | os.PathLike[str] | Mapping[str, Any]
Overrides = Sequence[str] | Mapping[str, Any]
Sections = dict[str, dict[str, Any]]


def resolve(
    source: Source, overrides: Overrides = (), given: Mapping[str, Any] | None = None
) -> Config:
    """`given` holds factories passed as objects, by section."""
    given = {section: factory for section, factory in (given or {}).items() if factory is not None}
    inherited, typed = _layers(source)
    pairs = pairs_of(overrides)
    for key, value in pairs.items():
        _assign(typed, key, value)
    for section, factory in given.items():
        typed[section]["factory"] = factories.reference_to(factory)

    preset = {section: dict(values) for section, values in inherited.items()}
    classes: dict[str, type[Settings]] = {"run": RunSettings}
    for section in ("env", "alg"):
        values = inherited[section] | typed[section]
        classes[section] = factories.settings_class(section, values, given.get(section))
        # The preset may be for another game or method: keep what still applies.
        fields = classes[section].model_fields
        if classes[section] is KeywordSettings and "factory" in typed[section]:
            fields = {}
        inherited[section] = {k: v for k, v in inherited[section].items() if k in fields}
        if values.get("factory") and "name" not in typed[section]:
            typed[section]["name"] = factories.label(str(values["factory"]))

    if set(_changed(typed["env"], inherited["env"], classes["env"])) - set(NOT_RULES):
        inherited["env"].pop("success_above", None)  # it was the threshold for the preset's rules

    sections: dict[str, Any] = {}
    problems = []
    for section in SECTIONS:
        try:
            sections[section] = classes[section].model_validate(inherited[section] | typed[section])
        except ValidationError as error:
            problems += _problems(section, error, classes)
    if problems:
        raise InputError("\n".join(problems[:10]))
    config = Config(**sections, factories=given)
    if preset["alg"] and typed["alg"].keys() & {"factory", "name"}:
        config = _beside_preset(
            config, preset["alg"], keeps_length="iterations" not in typed["run"]
        )
    for key, reason in config.alg.unused().items():
        # A saved config.yaml lists every key and has no base, so it draws no warnings.
        chosen = f"alg.{key}" in pairs or any(inherited.values())
        if chosen and key in _changed(typed["alg"], inherited["alg"], classes["alg"]):
            warnings.warn(f"alg.{key} has no effect {reason}", stacklevel=2)
    return config


def _beside_preset(config: Config, preset: dict[str, Any], keeps_length: bool) -> Config:
    """Warn of what a method does not take over from its preset, and note the preset's episodes."""
    theirs, ours = factories.settings_class("alg", preset), type(config.alg)
    dropped = [key for key in preset if key in theirs.model_fields.keys() - ours.model_fields]
    if dropped:
        warnings.warn(
            f"{config.alg.name} has no setting {', '.join(f'alg.{key}' for key in dropped)}, so "
            "the preset's values for those are not used",
            stacklevel=3,
        )
    if not keeps_length:
        return config
    episodes = config.alg.episodes_per_update * getattr(theirs, "rollouts", 1)
    return replace(config, preset_episodes=config.run.iterations * episodes)


def _changed(typed: dict[str, Any], inherited: dict[str, Any], kind: type[Settings]) -> list[str]:
    defaults = {name: field.default for name, field in kind.model_fields.items()}
    return [key for key, value in typed.items() if value != (defaults | inherited).get(key)]


def document_of(source: Source) -> tuple[dict[str, Any], str]:
    """A config as it was written, and its name for messages."""
    if isinstance(source, Mapping):
        document, where = plain(source), "the config"
    elif _is_file(source):
        factories.search_in(Path(source).parent)
        document, where = yaml_text.read(Path(source)), str(source)
        if legacy.is_legacy(document):
            document = legacy.converted(document, where)
    else:
        document, where = {"base": source}, "the config"
    return document, where


def _layers(source: Source) -> tuple[Sections, Sections]:
    """What comes from a preset, and what the user wrote."""
    document, where = document_of(source)
    if "sweep" in document:
        raise InputError(f"{where} has a `sweep` section; run it with `lio sweep`")
    base = document.pop("base", None)
    if isinstance(base, str) and Path(base).suffix:
        raise InputError(f"{where}: `base` names a preset, such as er_2_1, and not a file")
    inherited = presets.find(str(base)) if base is not None else {name: {} for name in SECTIONS}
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
    return inherited, typed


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


def _problems(
    section: str, error: ValidationError, classes: dict[str, type[Settings]]
) -> list[str]:
    def describe(detail: ErrorDetails) -> str:
        where = ".".join([section, *map(str, detail["loc"])])
        if detail["type"] in ("extra_forbidden", "invalid_key"):
            name = detail["loc"][-1]
            homes = [other for other in SECTIONS if name in classes[other].model_fields]
            known = [f"{section}.{field}" for field in classes[section].model_fields]
            hint = f"did you mean {homes[0]}.{name}?" if homes else nearest(where, known)
            owners = [k for k, (_, kind) in METHODS.items() if kind and name in kind.model_fields]
            if section == "alg" and owners and not homes:
                hint = f"it belongs to other methods: {', '.join(owners)}"
            if classes[section] is KeywordSettings:
                hint += f" An argument of your game goes in env.kwargs.{name}"
            return f"unknown setting {where}; {hint}"
        message = detail["msg"].removeprefix("Value error, ").removeprefix("Input ")
        if not detail["loc"]:
            return message
        if detail["type"] == "missing":
            return f"{where} is missing"
        message = message.replace("a valid tuple", "a list, such as [0, 1]")
        return f"{where}: {message} (got {reprlib.repr(detail['input'])})"

    return [describe(detail) for detail in error.errors()]
