"""Which game a run is of, for tables and figures that have several."""

import functools
from collections.abc import Sequence
from typing import Any

from lio.analysis.experiments import Experiment
from lio.config import presets
from lio.config.factories import settings_class
from lio.env.registry import GAMES
from lio.env.settings import NOT_RULES

TITLES = {
    "er_2_1": "Escape Room (2,1)",
    "er_3_2": "Escape Room (3,2)",
    "er_5_3": "Escape Room (5,3)",
    "er_10_5": "Escape Room (10,5)",
    "er_asymmetric": "asymmetric room",
    "ipd": "prisoner's dilemma",
    "ipd_150": "dilemma, 150 rounds",
    "coin_2": "Coin[2]",
    "coin_4": "Coin[4]",
    "harvest_12": "Harvest[12]",
    "cleanup_7x7": "Cleanup 7×7",
    "cleanup_10x10": "Cleanup 10×10",
    "ssd_cleanup": "five-agent Cleanup",
}


# By metric and game, the levels that score 0 and 1. docs/figures.md says where they come from.
REFERENCES: dict[str, dict[str, tuple[float, float]]] = {
    "collective_return": {
        "er_2_1": (0, 9),
        "er_3_2": (0, 8),
        "er_5_3": (0, 17),
        "er_10_5": (0, 45),
        "er_asymmetric": (0, 9),
        "two_step": (0, 8),
        "stag_hunt": (20, 40),
        "ipd": (-20, -10),
        "ipd_150": (-600, -300),
        "coin_2": (0, 80),
        "coin_4": (-55, 50),
        "cleanup_7x7": (0, 40),
        "cleanup_10x10": (0, 30),
        "harvest_12": (0, 1800),
        "ssd_cleanup": (0, 1400),
    },
    "cooperation": {"ipd_150": (0, 1)},
    "own_coin_share": {"coin_2": (0.5, 1), "coin_4": (0.25, 1)},
    "sustainability": {"harvest_12": (0, 7.2)},
}


def game_names(experiments: Sequence[Experiment]) -> list[str]:
    """Name each experiment's game: by its preset if it has one, and the same for the same rules."""
    names: dict[str, str] = {}
    envs = [_env(experiment, experiments) for experiment in experiments]
    each = list(map(_rules, envs))
    for env, rules in zip(envs, each, strict=True):
        if rules not in names:
            own = env.get("factory") or env.get("name") or "game"
            others = sum(name.startswith(f"{own} #") for name in names.values())
            names[rules] = _presets_by_rules().get(rules, f"{own} #{others + 1}")
    return [names[rules] for rules in each]


def _env(experiment: Experiment, everyone: Sequence[Experiment]) -> dict[str, Any]:
    """A run of the 2020 program has other settings, so it goes by its optimum and threshold."""
    alike = [experiment, *(other for other in everyone if other.game == experiment.game)]
    envs = [each.runs[0].config["env"] for each in alike if "env" in each.runs[0].config]
    return envs[0] if envs else experiment.game


def _rules(env: dict[str, Any]) -> str:
    """Settings that a run lacks, because they are newer than it is, count with their defaults."""
    kind = None if env.get("factory") else GAMES.get(str(env.get("name")), (None, None))[1]
    defaults = kind.model_construct().model_dump(mode="json", warnings=False) if kind else {}
    return repr(sorted((key, x) for key, x in (defaults | env).items() if key not in NOT_RULES))


@functools.cache
def _presets_by_rules() -> dict[str, str]:
    names = [name for name in presets.game_names() if name not in ("quick", "outside")]
    envs = {name: presets.game(name)["env"] for name in reversed(names)}
    return {_rules(_validated(env)): name for name, env in envs.items()}


def _validated(env: dict[str, Any]) -> dict[str, Any]:
    return dict(settings_class("env", env).model_validate(env).model_dump(mode="json"))
