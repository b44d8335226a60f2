"""The settings in the run folders and sweeps of earlier releases, in today's terms."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from lio.config.settings import IN_STEPS, Config

# Only a config that lio itself saved names all of these.
_SAVED_KEYS = {"first_seed", "keep_every", "tensorboard", "compile", "threads", "shard_size"}
# A method's `alg.name` in format 1, where that was another.
_OLD_NAMES = {
    **dict.fromkeys(["lio_dec", "lio_plus", "lio_tuned"], "lio"),
    **dict.fromkeys(["pg", "ac"], "independent"),
    **dict.fromkeys(["pg_d", "ac_d"], "discrete_gifts"),
    **dict.fromkeys(["pg_c", "ac_c"], "continuous_gifts"),
    "ia": "inequity_aversion",
    "lola_d": "lola_discrete",
    "lola_c": "lola_continuous",
}
# Format 1 stored no label.
_LABELS = {
    "lio": "LIO",
    "lio_auto": "LIO-auto",
    "lio_plus": "LIO-plus",
    "lio_dec": "LIO, decentralised",
    "exact_lio": "exact LIO",
    "designer": "incentive designer",
    "drive_tokens": "DRIVE with tokens",
    "adalign": "Advantage Alignment",
    "ia": "inequity aversion",
    "exchange": "reward exchange",
    "pg": "independent learners",
    "ac": "independent actor-critic",
    "pg_d": "discrete gifts",
    "ac_d": "actor-critic, discrete gifts",
    "pg_c": "continuous gifts",
    "ac_c": "actor-critic, continuous gifts",
    "lola_d": "LOLA, discrete gifts",
    "lola_c": "LOLA, continuous gifts",
    "central": "centralised learner",
    **{name: name.upper() for name in ("mate", "drive", "lase", "svo", "iql", "vdn", "qmix")},
}
PAY_WAS_UNSEEN = ("mate", "drive", "drive_tokens", "exchange", "lase", "designer")
# The settings that `lio_wages` had in lio 0.3.0 and has no longer, with their defaults.
FORMER_WAGES = {
    "share_pace": 0.1,
    "lr_impact": 5e-4,
    "impact_pull": 0.02,
    "first_rate": 1.5,
    "first_keep": 0.0,
    "price": 1.0,
    "price_iterations": 1500.0,
    "dead_zone": 0.2,
    "eager_temperature": 0.12,
    "trial_iterations": 100.0,
}


def label_of(method: str) -> str:
    return _LABELS.get(method, method.replace("_", " "))


def upgraded(document: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Return a config as it would be saved today, if an earlier release saved it in `folder`."""
    run, alg = document.get("run"), document.get("alg")
    if not (isinstance(run, dict) and isinstance(alg, dict)):
        return document
    if "base" in document or not run.keys() >= _SAVED_KEYS:
        return document
    if alg.keys() >= FORMER_WAGES.keys():
        return document | {"alg": {key: x for key, x in alg.items() if key not in FORMER_WAGES}}
    if alg.get("factory") or "steps" in run:
        return document
    alg = alg | {"name": _present_name(alg)}
    if alg["name"] in ("exchange", "svo") and (n_agents := _agents_of(folder)):
        # These two multiplied what they learned from by the number of agents.
        factors = ["normalized_size" if alg.get("normalize_rewards") else "reward_scale"]
        factors += ["svo_weight"] * ("svo_weight" in alg)
        alg |= {key: n_agents * alg.get(key, 1.0) for key in factors}
    return document | {"alg": alg}


def _present_name(alg: Mapping[str, Any]) -> Any:
    name, learner = alg.get("name", "lio"), alg.get("learner")
    plain = "ac" if learner == "actor_critic" else "pg"
    if name == "lio" and alg.get("recipient_model") == "opponent_model":
        return "lio_dec"
    if name == "lio" and alg.get("centre_advantages"):
        return "lio_plus"
    if name == "lio_auto" and alg.get("lr_incentive") == 0:
        return "fixed_shares"
    if name == "independent" and learner in ("ppo", "monte_carlo"):
        return "no_incentives"
    renamed = {old: new for new, old in _OLD_NAMES.items() if old != "lio"} | {
        "independent": plain,
        "discrete_gifts": f"{plain}_d",
        "continuous_gifts": f"{plain}_c",
        "shared": "summed_reward",
    }
    return renamed.get(str(name), name)


def _agents_of(folder: Path) -> int:
    with suppress(OSError, ValueError, KeyError, TypeError):  # a config without its run
        columns = json.loads((folder / "run.json").read_bytes())["columns"]
        return sum(f"net_return_{agent}" in columns for agent in range(len(columns)))
    return 0


def as_begun(config: Config, saved: Mapping[str, Any]) -> Config:
    """Let the command that began a run in format 1 resume it, although its preset has changed.

    The method and the lengths keep their saved values, unless the user has given others.
    """
    name = "lio" if config.alg.name == "lio_tuned" else config.alg.name
    if (name, config.alg.factory) != (saved["alg"].get("name"), saved["alg"].get("factory")):
        return config
    for key, in_steps in IN_STEPS.items():
        if not {f"run.{key}", f"run.{in_steps}"} & config.typed:
            config = config.updated("run", **{key: saved["run"][key], in_steps: None})
    typed = {key: x for key, x in config.alg if f"alg.{key}" in config.typed and key != "name"}
    with suppress(ValidationError):  # the settings that differ are named later
        config = replace(config, alg=config.alg.model_validate(saved["alg"] | typed))
    return config


def job_identity(config: Config) -> dict[str, Any]:
    """Return what names a sweep's job: its settings, as format 1 would have written them."""
    sections = config.with_length(dict(config.env).get("max_steps") or 1).as_dict()
    for section, values in sections.items():
        for key in getattr(config, section).added_defaults():
            del values[key]
    run, alg = sections["run"], sections["alg"]
    for in_steps in IN_STEPS.values():
        del run[in_steps]
    if "run.keep_every" not in config.typed:
        run["keep_every"] = 1000 if alg["name"] in ("lio_plus", "designer") else 10_000
    if alg["name"] in PAY_WAS_UNSEEN and alg["name"] != "designer" and alg["givers"] is None:
        del alg["givers"]
    alg["name"] = alg["name"] if alg["factory"] else _OLD_NAMES.get(alg["name"], alg["name"])
    if "lr_tables" in type(config.alg).model_fields:
        keys, end = list(alg.items()), list(alg).index("lr_incentive") + 1
        sections["alg"] = dict([*keys[:end], *FORMER_WAGES.items(), *keys[end:]])
    return sections
