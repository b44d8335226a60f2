"""Which runs each figure needs, how long they take, and how jobs share them."""

import functools
import importlib
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

from lio.config import yaml_text
from lio.config.resolve import resolve
from lio.config.settings import Config
from lio.config.suggestions import nearest
from lio.errors import InputError
from lio.plot.paper.sheet import in_study
from lio.studies import design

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
    "harvest_12": 30_000,
    "ssd_cleanup": 200_000,
}
_RELATIVE = {"lio": 1, "lio_tuned": 1, "lio_dec": 2, "central": 0.4}
_RELATIVE |= {"lio_plus": 0.5, "lio_auto": 1, "fixed_shares": 1, "lase": 4}
_RELATIVE |= dict.fromkeys(["iql", "vdn", "qmix"], 3)
_TUNED = ("/lio_plus", "/lio_tuned", "/mate", "/designer")
_TEN_SEEDS = ("cleanup_7x7/lio", "cleanup_7x7/lio_plus", "er_10_5/lio_plus")
_BASELINE, _OTHER_GAME, _START_SECONDS = 0.7, 700, 20


def figures(names: Sequence[str]) -> dict[str, ModuleType]:
    """The scripts of these figures, by name or number; of all `FIGURES`, if none is named."""
    numbered = {str(number): name for number, name in enumerate(FIGURES, start=1)}
    names = [numbered.get(name, name) for name in names] or FIGURES
    for name in names:
        if name not in (known := FIGURES + BENCHMARKS):
            raise InputError(f"there is no figure {name!r}; {nearest(name, known)}")
    return {name: importlib.import_module(f"lio.plot.paper.{name}") for name in names}


def presets_of(scripts: dict[str, ModuleType]) -> list[str]:
    """A script's `RUNS` are names of runs, or of built-in studies whose runs it needs all of."""
    names = (name for script in scripts.values() for name in script.RUNS)
    return list(dict.fromkeys(x for name in names for x in ([name] if "/" in name else _of(name))))


@functools.cache
def _of(study: str) -> dict[str, Config]:
    cells = design.cells(design.from_file(study), {})
    return {f"{study}/{cell.name}": cell.config for cell in cells}


def config_of(run: str, quick: bool) -> Config:
    config = _of(run.partition("/")[0])[run] if in_study(run) else _from_preset(run)
    if not quick:
        return config
    every = max(config.run.iterations // 1000, 1)
    sizes = {"seeds": 2, "first_seed": 0, "iterations": 4 * every, "eval_every": every}
    return resolve(config.with_one_length(), _of_run(sizes | {"final_eval_episodes": 10}))


def _from_preset(run: str) -> Config:
    settings = dict(_CHANGES.get(run, {}))
    if run in _TEN_SEEDS:
        settings["run.seeds"] = 10
    if run.endswith(_TUNED):  # on seeds that no search used
        settings["run.first_seed"] = 1000
    return resolve(settings.pop("base", run), settings)


def _time_limit(config: Config) -> int:
    return int(dict(config.env)["max_steps"])


def _of_run(values: dict[str, int]) -> dict[str, int]:
    return {f"run.{name}": value for name, value in values.items()}


def seconds(preset: str, config: Config, cores: int, done: int = 0) -> float:
    game, method = preset.split("/")[-2:]
    each: float = _EPISODE_MICROSECONDS.get(game, _OTHER_GAME)
    rollouts = (config.run.iterations - done) * config.alg.rollouts
    episodes = config.run.seeds * rollouts * config.alg.episodes(_time_limit(config))
    threads = min(cores, config.run.seeds if each > 1000 else 2)
    each *= _RELATIVE.get(method, _BASELINE) / 1e6
    return _START_SECONDS + episodes * each / threads


def share(presets: list[str], job: int, jobs: int) -> list[str]:
    """Job `job` of `jobs`, counted from 1: longest runs first, each to the least loaded job."""
    configs = {preset: config_of(preset, quick=False) for preset in presets}
    lengths = {preset: seconds(preset, config, cores=1) for preset, config in configs.items()}
    shares: list[list[str]] = [[] for _ in range(min(jobs, len(presets)))]
    for preset in sorted(presets, key=lambda preset: -lengths[preset]):
        min(shares, key=lambda own: sum(map(lengths.__getitem__, own))).append(preset)
    return shares[job - 1] if job <= len(shares) else []
