"""The shared learner's defaults in lio 0.3.0, which that release's runs and sweeps keep."""

from collections.abc import Mapping
from typing import Any

from lio.config.settings import Config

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
