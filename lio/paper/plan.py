"""Which runs each figure needs, how long they take, and how jobs share them."""

import importlib
from collections.abc import Sequence
from types import ModuleType

from lio.config.resolve import resolve
from lio.config.settings import Config
from lio.config.suggestions import nearest
from lio.errors import InputError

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
}
_RELATIVE = {"lio": 1, "lio_vs_pg": 1, "lio_dec": 2, "central": 0.4, "lio_plus": 0.5}
_RELATIVE |= dict.fromkeys(["iql", "vdn", "qmix"], 3)
_TUNED = ("/lio_plus", "/mate", "/designer")
_TEN_SEEDS = ("cleanup_7x7/lio", "cleanup_7x7/lio_plus", "er_10_5/lio_plus")
_BASELINE, _START_SECONDS = 0.7, 20


def figures(names: Sequence[str]) -> dict[str, ModuleType]:
    """The scripts of these figures, by name or number; of all, if none is named."""
    numbered = {str(number): name for number, name in enumerate(FIGURES, start=1)}
    names = [numbered.get(name, name) for name in names] or FIGURES
    for name in names:
        if name not in FIGURES:
            raise InputError(f"there is no figure {name!r}; {nearest(name, FIGURES)}")
    return {name: importlib.import_module(f"lio.plot.paper.{name}") for name in names}


def presets_of(scripts: dict[str, ModuleType]) -> list[str]:
    return list(dict.fromkeys(preset for script in scripts.values() for preset in script.RUNS))


def overrides(preset: str, quick: bool) -> dict[str, int]:
    if not quick:  # the tuned methods are reported on seeds that no search used
        unseen = {"run.first_seed": 1000} if preset.endswith(_TUNED) else {}
        return unseen | ({"run.seeds": 10} if preset in _TEN_SEEDS else {})
    every = max(resolve(preset).run.iterations // 1000, 1)
    sizes = {"seeds": 2, "iterations": 4 * every, "eval_every": every, "final_eval_episodes": 10}
    return {f"run.{name}": value for name, value in sizes.items()}


def seconds(preset: str, config: Config, cores: int, done: int = 0) -> float:
    game, _, method = preset.partition("/")
    rollouts = (config.run.iterations - done) * config.alg.rollouts
    episodes = config.run.seeds * rollouts * config.alg.episodes_per_update
    threads = min(cores, config.run.seeds if game.startswith("cleanup") else 2)
    each = _EPISODE_MICROSECONDS[game] * _RELATIVE.get(method, _BASELINE) / 1e6
    return _START_SECONDS + episodes * each / threads


def share(presets: list[str], job: int, jobs: int) -> list[str]:
    """Job `job` of `jobs`, counted from 1: longest runs first, each to the least loaded job."""
    configs = {preset: resolve(preset, overrides(preset, quick=False)) for preset in presets}
    lengths = {preset: seconds(preset, config, cores=1) for preset, config in configs.items()}
    shares: list[list[str]] = [[] for _ in range(min(jobs, len(presets)))]
    for preset in sorted(presets, key=lambda preset: -lengths[preset]):
        min(shares, key=lambda own: sum(map(lengths.__getitem__, own))).append(preset)
    return shares[job - 1] if job <= len(shares) else []
