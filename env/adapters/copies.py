"""Many copies of an outside game, stepped one after another in this process."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from lio.env.adapters.episode import Episode, Frames
from lio.env.adapters.layout import Layout
from lio.errors import GameError, described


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
        self.episodes: list[Episode] = []

    def grow(self, count: int) -> None:
        while len(self.envs) < count:
            env = made(self.make)
            if self.envs and _core(env) is _core(self.envs[-1]):
                raise GameError("env.factory must make a new environment at each call")
            self.envs.append(env)

    def reset(self, seeds: np.ndarray) -> Frames:
        # Making these anew for each batch would take longer than a short episode does.
        if len(self.episodes) != len(seeds):
            self.grow(len(seeds))
            self.frames = Frames.blank(self.layout, len(seeds))
            self.episodes = [
                Episode(env, self.layout, self.frames, row)
                for row, env in enumerate(self.envs[: len(seeds)])
            ]
        self.frames.begin_episode()
        for episode, seed in zip(self.episodes, seeds.tolist(), strict=True):
            episode.reset(seed)
        return self._checked_frames()

    def step(self, action: np.ndarray, incentives: np.ndarray) -> Frames:
        """`[copy, seat, ...]` and `[copy, giver, recipient]`."""
        sound = self._sound(action, incentives).tolist()
        self.frames.begin_step(action)
        chosen = action if self.layout.continuous else action.tolist()
        for episode, own, paid, is_sound in zip(
            self.episodes, chosen, incentives, sound, strict=True
        ):
            if is_sound:
                episode.step(own, paid)
            else:
                episode.abandon()
        return self._checked_frames()

    def _checked_frames(self) -> Frames:
        if not np.isfinite(self.frames.observation).all():
            for episode in self.episodes:
                episode.refuse_non_finite()
        return Frames._make([x.copy() for x in self.frames])

    def _sound(self, action: np.ndarray, incentives: np.ndarray) -> np.ndarray:
        """Return `[copy]`: whether the networks' outputs were finite, as far as these show it.

        Logits of NaN give some arbitrary choice, which matters to the game if it is masked.
        """
        if self.frames.legal.all() and np.isfinite(action.sum() + incentives.sum()):
            return np.ones(len(action), bool)  # the usual case
        finite = np.isfinite(incentives).all(axis=2)
        if self.layout.continuous:
            finite, action = finite & np.isfinite(action).all(axis=2), action.argmax(axis=2)
        legal = np.take_along_axis(self.frames.legal, action[..., None], axis=2)[..., 0]
        sound: np.ndarray = (finite & (legal | ~self.frames.acts)).all(axis=1) | self.frames.over
        return sound

    def whole_states(self) -> list[np.ndarray]:
        return [np.stack([episode.whole_state() for episode in self.episodes])]

    def close(self) -> None:
        self.episodes = []
        while self.envs:
            close(self.envs.pop())
