"""The settings in the run folders and sweeps of earlier releases, in today's terms."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

# Only a config that lio itself saved names all of these.
_SAVED_KEYS = {"first_seed", "keep_every", "compile", "threads", "shard_size"}
_RENAMED = {  # a method's `alg.name` in format 1, where that was another
    "inequity_aversion": "ia",
    "lola_discrete": "lola_d",
    "lola_continuous": "lola_c",
    "shared": "summed_reward",
}
_MOVED = {  # factories, by a pattern of where they were
    r"lio\.env\.(escape|asymmetric)_room:": r"lio.env.rooms.\1:",
    r"lio\.env\.(matrix_game|dilemma):": "lio.env.matrix.repeated:",
    r"lio\.env\.two_step:": "lio.env.matrix.two_step:",
    r"lio\.env\.grid\.ssd_\w+:": "lio.env.grid.ssd:",
    r"lio\.alg\.baselines\.summed_reward:": "lio.alg.baselines.independent:",
}
REMOVED = {
    *("share_pace", "lr_impact", "impact_pull", "first_rate", "first_keep", "price"),  # lio_wages
    *("price_iterations", "dead_zone", "eager_temperature", "trial_iterations"),
    *("cost_growth", "pay_budget", "return_slack"),  # lio_auto
}
# The shared learner's, in format 2.
_FORMER_DEFAULTS = {"gamma": 0.97, "lr_actor": 1e-3, "lr_critic": 1e-3, "max_grad_norm": 0.5}


def upgraded(document: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Return a config as it would be saved today, if an earlier release saved it in `folder`."""
    run, env, alg = (document.get(section) for section in ("run", "env", "alg"))
    if not (isinstance(run, dict) and isinstance(env, dict) and isinstance(alg, dict)):
        return document
    if "base" in document or not run.keys() >= _SAVED_KEYS:
        return document
    env, alg = _with_moved_factory(env), _with_moved_factory(alg)
    if isinstance(seats := alg.get("seats"), dict):
        alg["seats"] = {k: {"pays": True, "acts": True} | seat for k, seat in seats.items()}
    if alg.get("name") == "lio_tuned":  # its settings are saved with it
        alg["name"] = "lio"
    if not alg.get("factory") and "steps" not in run:
        alg["name"] = _present_name(alg)
        if alg["name"] in ("exchange", "svo") and (n_agents := _agents_of(folder)):
            # These two multiplied what they learned from by the number of agents.
            factors = ["normalized_size" if alg.get("normalize_rewards") else "reward_scale"]
            factors += ["svo_weight"] * ("svo_weight" in alg)
            alg |= {key: n_agents * alg.get(key, 1.0) for key in factors}
    if {"eager_temperature", "return_slack"} & alg.keys():  # not a user's key of the same name
        alg = {key: x for key, x in alg.items() if key not in REMOVED}
    return document | {"env": env, "alg": alg}


def former_defaults(first_format: int, alg: Mapping[str, Any]) -> dict[str, Any]:
    """Return the defaults that this method and learner had in that format, and have no longer."""
    former = _FORMER_DEFAULTS if first_format == 2 and alg.get("learner") == "shared" else {}
    if first_format <= 2 and alg.get("name") == "lio_auto":
        former = former | {"lr_incentive": 2e-3}
    return former


def _with_moved_factory(section: dict[str, Any]) -> dict[str, Any]:
    section = dict(section)
    for old, new in _MOVED.items() if isinstance(section.get("factory"), str) else ():
        section["factory"] = re.sub(f"^{old}", new, section["factory"])
    return section


def _present_name(alg: Mapping[str, Any]) -> Any:
    name, learner = str(alg.get("name", "lio")), alg.get("learner")
    plain = "ac" if learner == "actor_critic" else "pg"
    if name == "lio" and alg.get("recipient_model") == "opponent_model":
        return "lio_dec"
    if name == "lio" and alg.get("centre_advantages"):
        return "lio_plus"
    if name == "lio_auto" and alg.get("lr_incentive") == 0:
        return "fixed_shares"
    if name == "independent" and learner in ("ppo", "monte_carlo"):
        return "no_incentives"
    gifts = {"independent": "", "discrete_gifts": "_d", "continuous_gifts": "_c"}
    return plain + gifts[name] if name in gifts else _RENAMED.get(name, name)


def _agents_of(folder: Path) -> int:
    with suppress(OSError, ValueError, KeyError, TypeError):  # a config without its run
        columns = json.loads((folder / "run.json").read_bytes())["columns"]
        return sum(f"net_return_{agent}" in columns for agent in range(len(columns)))
    return 0
