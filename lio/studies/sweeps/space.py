"""What a sweep varies, and the combinations that this makes."""

import itertools
import math
import reprlib
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator

from lio.config.suggestions import validated
from lio.env.base_settings import Count, Index, Integer, Number, Settings
from lio.errors import InputError

MAX_COMBINATIONS = 4096

Whole = Annotated[Integer, Field(ge=-(10**18), le=10**18)]
Combination = dict[str, Any]


class Range(Settings):
    """Exactly one is given."""

    uniform: tuple[Number, Number] | None = None
    log_uniform: tuple[Number, Number] | None = None
    integers: tuple[Whole, Whole] | None = None

    @model_validator(mode="after")
    def _is_one_range(self) -> Self:
        given = [bounds for _, bounds in self if bounds]
        if len(given) != 1 or given[0][0] >= given[0][1]:
            raise ValueError("needs one of uniform, log_uniform and integers, as [low, high]")
        if self.log_uniform and self.log_uniform[0] <= 0:
            raise ValueError("log_uniform needs positive bounds")
        return self

    def draw(self, rng: np.random.Generator) -> float:
        if self.integers:
            return int(rng.integers(*self.integers, endpoint=True))
        if self.uniform:
            low, high = self.uniform
            return round(rng.uniform(low, high), 3 - math.floor(math.log10(high - low)))
        return float(f"{np.exp(rng.uniform(*np.log(self.log_uniform or ()))):.3g}")


class Space(Settings):
    vary: dict[str, Any] = Field(default_factory=dict)
    samples: Annotated[Count, Field(le=MAX_COMBINATIONS)] | None = None
    seed: Index = 0

    def combinations(self) -> list[Combination]:
        """The whole grid, or with `samples` that many random ones, less any repeats."""
        if not self.vary:
            raise InputError("nothing is varied; add --vary alg.lr_actor=[1e-4,1e-3], or the like")
        axes = {key: _axis(key, values) for key, values in self.vary.items()}
        if self.samples:
            rng = np.random.default_rng(self.seed)
            rows = [
                [
                    x.draw(rng) if isinstance(x, Range) else x[rng.integers(len(x))]
                    for x in axes.values()
                ]
                for _ in range(self.samples)
            ]
        else:
            lists = [axis for axis in axes.values() if isinstance(axis, list)]
            if len(lists) < len(axes):
                raise InputError("a range needs a random search; add --samples N")
            if (size := math.prod(map(len, lists))) > MAX_COMBINATIONS:
                raise InputError(
                    f"the grid has {size:,} combinations, and the limit is {MAX_COMBINATIONS:,}; "
                    "draw some with --samples N"
                )
            rows = list(map(list, itertools.product(*lists)))
        return list({repr(row): dict(zip(axes, row, strict=True)) for row in rows}.values())


def _axis(key: str, values: Any) -> list[Any] | Range:
    if isinstance(values, dict):
        return validated(Range, values, f"the range of {key}")
    if not (isinstance(values, list) and values):
        raise InputError(
            f"{key} must vary over a list, such as [1, 2], or a range, such as "
            f"{{log_uniform: [1e-5, 1e-3]}}, not {reprlib.repr(values)}"
        )
    return values
