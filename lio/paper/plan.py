"""Which runs each figure needs, how long they take, and how jobs share them."""

import importlib
from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path
from types import ModuleType
from typing import Any

from lio.config import yaml_text
from lio.config.resolve import resolve
from lio.config.settings import Config
from lio.config.suggestions import nearest
from lio.errors import InputError
from lio.plot.paper import field_design
from lio.runs.run import BUDGETS

FIGURES = [
    "exact",
    "ipd",
    "escape_room",
    "escape_incentives",
    "other_rooms",
    "cleanup",
    "cleanup_roles",
    "beyond",
]
BENCHMARKS = ["field", "ssd_cleanup"]  # they take many hours, so they are trained only if named
_CHANGES = yaml_text.read(Path(__file__).with_name("runs.yaml"))

# Rough microseconds per episode of LIO on one core, by game; and other methods relative to that.
_EPISODE_MICROSECONDS = {
    "ipd": 12,
    "er_2_1": 35,
    "er_asymmetric": 35,
    "er_3_2": 70,
    "er_5_3": 200,
    "er_10_5": 900,
    "cleanup_7x7": 4200,
    "cleanup_10x10": 11_000,
    "ipd_150": 300,
    "coin_2": 700,
    "coin_4": 1800,
    "harvest_12": 20_000,
    "ssd_cleanup": 200_000,
}
_RELATIVE = {"lio": 1, "lio_tuned": 1, "lio_dec": 2, "central": 0.4}
_RELATIVE |= {"lio_plus": 0.5, "lio_auto": 1, "fixed_shares": 1, "lase": 4}
_RELATIVE |= dict.fromkeys(["iql", "vdn", "qmix"], 3)
_TUNED = ("/lio_plus", "/lio_tuned", "/mate", "/designer", "/lio_auto", "/ppo", "/summed_reward")
_TEN_SEEDS = ("cleanup_7x7/lio", "cleanup_7x7/lio_plus", "er_10_5/lio_plus")
_BASELINE, _START_SECONDS = 0.7, 20


def figures(names: Sequence[str]) -> dict[str, ModuleType]:
    """The scripts of these figures, by name or number; of all `FIGURES`, if none is named."""
    numbered = {str(number): name for number, name in enumerate(FIGURES, start=1)}
    names = [numbered.get(name, name) for name in names] or FIGURES
    for name in names:
        if name not in (known := FIGURES + BENCHMARKS):
            raise InputError(f"there is no figure {name!r}; {nearest(name, known)}")
    return {name: importlib.import_module(f"lio.plot.paper.{name}") for name in names}


def presets_of(scripts: dict[str, ModuleType]) -> list[str]:
    return list(dict.fromkeys(preset for script in scripts.values() for preset in script.RUNS))


def preset_of(run: str) -> str:
    """A run is GAME/METHOD. The benchmark's are field/GAME/METHOD or field/GAME-CHANGE/METHOD."""
    game, method = run.split("/")[-2:]
    return str(_changes(run).get("base", f"{game.partition('-')[0]}/{method}"))


def _changes(run: str) -> dict[str, Any]:
    return next((each for pattern, each in _CHANGES.items() if fnmatch(run, pattern)), {})


def field_game(run: str) -> field_design.Game | None:
    games = field_design.GAMES | field_design.OTHER_REWARDS
    return games[run.split("/")[1]] if run.startswith("field/") else None


def overrides(preset: str, quick: bool) -> dict[str, Any]:
    settings = {key: value for key, value in _changes(preset).items() if key != "base"}
    if preset in _TEN_SEEDS:
        settings["run.seeds"] = 10
    if preset.endswith(_TUNED) or field_game(preset):  # on seeds that no search used
        settings["run.first_seed"] = 1000
    if game := field_game(preset):
        sizes = {"steps": game.steps, "eval_steps": game.steps // 20, "keep_steps": game.steps}
        settings |= game.settings | _of_run(sizes | {"seeds": game.seeds})
    if quick:
        every = max(resolve(preset_of(preset), settings).run.iterations // 1000, 1)
        settings = {key: x for key, x in settings.items() if key not in BUDGETS}
        sizes = {"seeds": 2, "first_seed": 0, "iterations": 4 * every, "eval_every": every}
        settings |= _of_run(sizes | {"final_eval_episodes": 10})
    return settings


def config_of(run: str, quick: bool) -> Config:
    return resolve(preset_of(run), overrides(run, quick))


def _time_limit(config: Config) -> int:
    return int(dict(config.env)["max_steps"])


def _of_run(values: dict[str, int]) -> dict[str, int]:
    return {f"run.{name}": value for name, value in values.items()}


def seconds(preset: str, config: Config, cores: int, done: int = 0) -> float:
    game, _, method = preset_of(preset).partition("/")
    rollouts = (config.run.iterations - done) * config.alg.rollouts
    episodes = config.run.seeds * rollouts * config.alg.episodes(_time_limit(config))
    threads = min(cores, config.run.seeds if _EPISODE_MICROSECONDS[game] > 1000 else 2)
    each = _EPISODE_MICROSECONDS[game] * _RELATIVE.get(method, _BASELINE) / 1e6
    return _START_SECONDS + episodes * each / threads


def share(presets: list[str], job: int, jobs: int) -> list[str]:
    """Job `job` of `jobs`, counted from 1: longest runs first, each to the least loaded job."""
    configs = {preset: config_of(preset, quick=False) for preset in presets}
    lengths = {preset: seconds(preset, config, cores=1) for preset, config in configs.items()}
    shares: list[list[str]] = [[] for _ in range(min(jobs, len(presets)))]
    for preset in sorted(presets, key=lambda preset: -lengths[preset]):
        min(shares, key=lambda own: sum(map(lengths.__getitem__, own))).append(preset)
    return shares[job - 1] if job <= len(shares) else []
