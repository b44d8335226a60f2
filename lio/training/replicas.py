"""A run's replicas: its seeds, and in a sweep's job each seed once per variant."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lio.config.settings import Config
from lio.errors import InputError

Variants = Sequence[Mapping[str, float]]  # each has the same float settings of `alg`


class Replicas:
    """Every array is `[replica]`."""

    def __init__(self, config: Config, variants: Variants) -> None:
        self.count = config.run.seeds * max(len(variants), 1)
        variant, offset = np.divmod(np.arange(self.count, dtype=np.int32), config.run.seeds)
        self.seed = config.run.first_seed + offset
        self.columns = {"variant": variant} if variants else {}
        self.numbers = {
            name: np.array([each[name] for each in variants], np.float32)[variant]
            for name in (variants[0] if variants else ())
        }

    def guarded(self, config: Config) -> Config:
        """Read from the settings, a varied float would be the same in all replicas, unnoticed."""
        if not self.numbers:
            return config
        kind, varied = type(config.alg), set(self.numbers)

        def read(settings: Any, name: str) -> Any:
            if name in varied:
                raise InputError(
                    f"the method reads alg.{name} from its settings, so replicas cannot differ in "
                    f"it; read hyper.{name}, or list it in its Settings' `constants`"
                )
            return kind.__getattribute__(settings, name)

        guard: Any = type(
            kind.__name__, (kind,), {"__getattribute__": read, "__module__": __name__}
        )
        unknown = dict(config.alg) | dict.fromkeys(varied, np.nan)
        return replace(config, alg=guard.model_construct(**unknown))
