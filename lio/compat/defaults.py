"""The shared learner's defaults in lio 0.3.0, which that release's runs and sweeps keep."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lio.config.settings import Config
from lio.terminal import printable

_FORMER = {"gamma": 0.97, "lr_actor": 1e-3, "lr_critic": 1e-3, "max_grad_norm": 0.5}


def with_former_defaults(config: Config, saved: Mapping[str, Any] = _FORMER) -> Config:
    """Return what the same command meant then. `saved` is a run's `alg` section, if it has one."""
    if dict(config.alg).get("learner") != "shared":
        return config
    today, defaults = dict(config.alg), type(config.alg).learner_defaults({"learner": "shared"})
    kept = {
        key: value
        for key, value in _FORMER.items()
        if f"alg.{key}" not in config.typed
        and saved.get(key) == value
        and today[key] == defaults.get(key, value)
    }
    return config.updated("alg", **kept)


def of_former_sweep(configs: Mapping[int, Config], out: Path) -> dict[int, Config]:
    if any(dict(config.alg).get("learner") == "shared" for config in configs.values()):
        message = (
            f"{out} was begun with the shared learner and the methods of lio 0.3.0, and any job "
            "that is left has the present ones; to rank like with like, choose another --out"
        )
        warnings.warn(printable(message), stacklevel=2)
    return {number: with_former_defaults(config) for number, config in configs.items()}
