"""Many copies of an outside game, stepped one after another in this process."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from lio.env.base_settings import GameError
from lio.env.outside.layout import Layout, described
from lio.env.outside.table import Frames, Table


def made(make: Callable[[], Any]) -> Any:
    try:
        return make()
    except Exception as error:
        raise GameError(f"env.factory failed: {described(error)}") from error


def close(env: Any) -> None:
    with suppress(Exception):  # it may have no `close`, or be the copy that just failed
        env.close()


def _core(env: Any) -> Any:
    return getattr(env, "unwrapped", env)


class Copies:
    def __init__(self, make: Callable[[], Any], layout: Layout) -> None:
        self.make, self.layout = make, layout
        self.envs: list[Any] = []
        self.tables: list[Table] = []

    def grow(self, count: int) -> None:
        while len(self.envs) < count:
            env = made(self.make)
            if self.envs and _core(env) is _core(self.envs[-1]):
                raise GameError("env.factory must make a new environment at each call")
            self.envs.append(env)

    def reset(self, seeds: np.ndarray) -> Frames:
        self.grow(len(seeds))
        self.frames = Frames.blank(self.layout, len(seeds))
        self.tables = [
            Table(self.envs[row], self.layout, self.frames, row, seed)
            for row, seed in enumerate(seeds.tolist())
        ]
        return Frames(*map(np.copy, self.frames))

    def step(self, action: np.ndarray, incentives: np.ndarray) -> Frames:
        """`[copy, seat, ...]` and `[copy, giver, recipient]`."""
        for table, own, paid in zip(self.tables, action, incentives, strict=True):
            table.step(own, paid)
        return Frames(*map(np.copy, self.frames))

    def whole_states(self) -> list[np.ndarray]:
        return [np.stack([table.whole_state() for table in self.tables])]

    def close(self) -> None:
        while self.envs:
            close(self.envs.pop())
