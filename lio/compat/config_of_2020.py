"""The 2020 program's config.json, as a config of ours."""

import warnings
from typing import Any

from lio.errors import InputError

_LEARNER = {
    "gamma": "gamma",
    "lr_actor": "lr_actor",
    "entropy_coeff": "entropy_coeff",
    "epsilon_start": "epsilon_start",
    "epsilon_end": "epsilon_end",
    "epsilon_div": "epsilon_iterations",
    "lr_v": "lr_critic",
}
_LIO = {
    "lr_reward": "lr_incentive",
    "lr_cost": "lr_cost",
    "lr_opp": "lr_opponent",
    "optimizer": "incentive_optimizer",
    "reg": "cost_norm",
}
_CLEANUP = {
    "view_size": "view_radius",
    "beam_width": "beam_width",
    "cleaning_penalty": "firing_penalty",
    "shuffle_spawn": "shuffle_spawn",
    "random_orientation": "random_facing",
    "appleRespawnProbability": "apple_probability",
    "wasteSpawnProbability": "waste_probability",
    "thresholdDepletion": "depletion_threshold",
    "thresholdRestoration": "restoration_threshold",
}
# Switches that change the experiment and that lio lacks, with the one value that it matches.
_FIXED = {
    "env.reward_sanity_check": False,
    "env.disable_left_right_action": False,
    "lio.budget_constraint": False,
    "nn.kernel": [3, 3],
    "nn.stride": [1, 1],
}


def is_legacy(document: dict[str, Any]) -> bool:
    return "main" in document and "nn" in document


def converted(document: dict[str, Any], where: str) -> dict[str, Any]:
    """Warns with the name of every setting that has no counterpart."""
    try:
        game, method = game_of(document), method_of(document)
        old = {
            f"{s}.{key}": value for s, values in document.items() for key, value in values.items()
        }
        old |= {f"env.{k}": value for k, value in old.pop("env.cleanup_params", {}).items()}
        for name, supported in _FIXED.items():
            if old.pop(name, supported) != supported:
                raise InputError(
                    f"{where}: lio has no counterpart of {name}, unless it is {supported}"
                )
        cost = _cost(old) if method.startswith("lio") else {}
        new = {
            "run": _run(old, game, method),
            "env": _env(old, game),
            "alg": _alg(old, game, method),
        }
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{where} is not a whole config of the 2020 program: {error!r}") from None
    for name in ("env.name", "alg.name", "lio.decentralized", "pg.centralized", "pg.reward_type"):
        old.pop(name, None)  # these chose the preset
    old.pop("ia.enable", None)
    if old:
        warnings.warn(
            f"{where}: not used, for want of a counterpart: {', '.join(old)}", stacklevel=2
        )
    new["alg"] |= cost
    return {"base": f"{game}/{method}", **new}


def _taken(old: dict[str, Any], section: str, names: dict[str, str]) -> dict[str, Any]:
    return {
        new: old.pop(f"{section}.{key}") for key, new in names.items() if f"{section}.{key}" in old
    }


def _run(old: dict[str, Any], game: str, method: str) -> dict[str, Any]:
    # Only on Cleanup do LIO's "episodes" mean episodes, two to an iteration.
    each = 2 if game.startswith("cleanup") and method.startswith("lio") else 1
    return {
        "seeds": 1,
        "first_seed": old.pop("main.seed"),
        "iterations": max(old.pop("alg.n_episodes") // each, 1),
        "eval_every": max(old.pop("alg.period") // each, 1),
        "eval_episodes": old.pop("alg.n_eval"),
    }


def _env(old: dict[str, Any], game: str) -> dict[str, Any]:
    env = _taken(old, "env", {"max_steps": "max_steps", "n_agents": "n_agents"})
    if game == "ipd":
        return {"max_steps": env["max_steps"], "success_above": -11 * env["max_steps"] / 5}
    if game == "er_2_1":
        return env | _taken(
            old, "env", {"min_at_lever": "min_at_lever", "randomize": "random_start"}
        )
    if (name := old.pop("env.map_name")) not in ("cleanup_small_sym", "cleanup_10x10_sym"):
        raise InputError(f"the map {name!r} is not built in; draw it as env.map in a YAML config")
    return {
        **env,
        **_taken(old, "env", _CLEANUP),
        "rotation": not old.pop("env.disable_rotation_action", True),
        "seen_action": "fired" if old.pop("env.obs_cleaned_1hot", True) else "whole",
    }


def _alg(old: dict[str, Any], game: str, method: str) -> dict[str, Any]:
    section = "lio" if method.startswith("lio") else "pg"
    alg = _taken(old, section, _LEARNER) | _taken(old, "nn", {"n_filters": "conv_filters"})
    critic = old.pop(f"{section}.use_actor_critic", False)
    alg["learner"] = "actor_critic" if critic else "policy_gradient"
    alg["policy_layers"] = [old.pop("nn.n_h1"), old.pop("nn.n_h2")]
    if f"{section}.tau" in old:  # a giver applied it twice per iteration
        alg["target_rate"] = old.pop(f"{section}.tau") * (2 if section == "lio" else 1)

    if section == "lio" or method.endswith(("_c", "_d")):
        alg["max_incentive"] = old.pop(
            "env.reward_value" if method.endswith("_d") else "env.r_multiplier"
        )
        if old.pop(f"{section}.asymmetric", False):
            alg["givers"] = [1 - old.pop(f"{section}.idx_recipient")]
    if section == "lio" or method.endswith("_c"):
        first, second = alg["policy_layers"]
        alg["incentive_layers"] = [old.pop("nn.n_hr1", first), old.pop("nn.n_hr2", second)]
    if method.endswith("_d") or (method.endswith("_c") and game.startswith("cleanup")):
        alg |= _taken(old, "env", {"reward_coeff": "gift_cost"})
    if method == "ia":
        alg |= _taken(old, "ia", {"alpha": "envy", "beta": "guilt"})
    return alg | _taken(old, "lio", _LIO)


def _cost(old: dict[str, Any]) -> dict[str, Any]:
    separate = old.pop("lio.separate_cost_optimizer", False)
    if old.pop("lio.include_cost_in_chain_rule", False):
        return {"cost": "chain_rule"}
    if separate:
        return {"cost": "separate"}
    weight = old.pop("lio.reg_coeff")
    if weight == "linear":  # it rose by 1/n_episodes, so on Cleanup it ended at a half
        return {
            "cost": "penalty",
            "cost_schedule": weight,
            "cost_schedule_moves": old["alg.n_episodes"],
        }
    return {
        "cost": "penalty",
        "cost_schedule" if isinstance(weight, str) else "cost_weight": weight,
    }


def game_of(config: dict[str, Any]) -> str:
    """The preset whose game a config.json describes."""
    env = config["env"]
    if "cleanup_params" in env:
        return "cleanup_10x10" if "10x10" in str(env.get("map_name")) else "cleanup_7x7"
    return "ipd" if env.get("name") == "ipd" else "er_2_1"


def method_of(config: dict[str, Any]) -> str:
    """The preset of its method."""
    if "lio" in config:
        return "lio_dec" if config["lio"].get("decentralized") else "lio"
    learner = config["pg"]
    if config.get("ia", {}).get("enable"):
        return "ia"
    if learner.get("centralized"):
        return "central"
    gifts = {"discrete": "_d", "continuous": "_c"}.get(learner.get("reward_type"), "")
    return ("ac" if learner.get("use_actor_critic") else "pg") + gifts
