"""An outside game as a `Game`, so that the one rollout plays it and every wrapper fits it."""

import itertools
import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from lio.env.adapters.copies import Copies, close
from lio.env.adapters.episode import Frames
from lio.env.adapters.layout import USUAL_CAP, Layout, warn_of_cut
from lio.env.adapters.processes import Processes
from lio.env.adapters.random_play import UNREPEATABLE, random_play
from lio.env.adapters.relay import Relay
from lio.env.game import Game, Outcome, Turn, View
from lio.env.settings import KeywordSettings
from lio.errors import GameError, InputError, described

MAX_COPIES = 4096
_CHECKED_STEPS = 30


class Shown(NamedTuple):
    """The copies keep the real state, so there is only one batch of episodes at a time."""

    observation: tf.Tensor
    legal: tf.Tensor
    present: tf.Tensor
    acts: tf.Tensor


class OutsideGame(Game):
    def __init__(
        self,
        example: Any,
        make: Callable[[], Any],
        settings: KeywordSettings,
        workers: int = 0,
        timeout: float = 60,
    ) -> None:
        """`make` returns more copies like `example`. With no `workers`, they run right here."""
        try:
            self.layout = layout = Layout(example, settings)
        except Exception as error:
            raise GameError(f"cannot train on {settings.name}: {described(error)}") from error
        finally:
            close(example)
        self.copies = Processes(make, layout, workers, timeout) if workers else Copies(make, layout)
        self.relay = Relay()
        # A cap that the user chose is the game's time limit, though turns are easy to miscount.
        self.doubts_cap = layout.max_steps == USUAL_CAP or layout.takes_turns
        self.unseen_keys, self.batches = set(layout.log_infos), 0
        self.spec = layout.spec(
            settings,
            max_steps=layout.max_steps * (1 + layout.reuses_seats),  # a handover takes a step
            observes_incentives=layout.observes_incentives,
            on_host=True,
        )

    def reset(self, noise: tf.Tensor) -> Shown:
        if (copies := noise.shape[0]) > MAX_COPIES:
            raise InputError(
                f"this needs {copies:,} copies of the game at once, and the limit is "
                f"{MAX_COPIES:,}; lower run.shard_size, run.eval_episodes "
                "or alg.episodes_per_update"
            )

        def begin(noise: np.ndarray) -> Frames:
            self.batches += 1
            if self.batches == 3 and self.unseen_keys:
                keys = ", ".join(map(repr, sorted(self.unseen_keys)))
                warnings.warn(f"env.log_infos: no info has had {keys} so far", stacklevel=1)
            return self.copies.reset((noise * [2**15, 2**16]).astype(int) @ [2**16, 1])

        return Shown(*self._on_host(begin, [noise], Frames.blank(self.layout, copies))[:4])

    def observe(self, state: Shown) -> View:
        return View(state.observation, state.legal, turn=Turn(state.present, state.acts))

    def step(
        self, state: Shown, action: tf.Tensor, incentives: tf.Tensor, noise: tf.Tensor
    ) -> tuple[Shown, Outcome]:
        like = Frames.blank(self.layout, action.shape[0])
        frames = Frames(*self._on_host(self._step, [action, incentives], like))
        return Shown(*frames[:4]), Outcome(
            reward=frames.reward,
            terminated=tf.zeros([action.shape[0]], tf.bool),
            counts={name: frames.logged[..., k] for k, name in enumerate(self.layout.columns)},
            truncated=frames.over,
            finished=frames.finished,
            action=frames.action,
        )

    def _step(self, action: np.ndarray, incentives: np.ndarray) -> Frames:
        frames = self.copies.step(action, incentives)
        if self.doubts_cap and frames.cut.any():
            self.doubts_cap = False
            warn_of_cut(self.layout.max_steps)
        if not self.layout.columns:
            return frames
        seen = np.isfinite(frames.logged).any(axis=(0, 1))
        self.unseen_keys.difference_update(itertools.compress(self.layout.log_infos, seen))
        return frames._replace(logged=np.nan_to_num(frames.logged))

    def warn_if_unrepeatable(self) -> None:
        if not np.array_equal(*random_play(self.copies, 2, _CHECKED_STEPS)):
            warnings.warn(UNREPEATABLE, stacklevel=1)

    def whole_state(self, state: Shown) -> tf.Tensor:
        if self.layout.whole is None:
            return super().whole_state(state)
        like = np.zeros((state.acts.shape[0], *self.layout.whole.shape), np.float32)
        return self._on_host(self.copies.whole_states, [], [like])[0]

    def whole_shape(self) -> tuple[int, ...]:
        return super().whole_shape() if self.layout.whole is None else self.layout.whole.shape

    def example_state(self) -> Shown:
        return Shown(*map(tf.constant, Frames.blank(self.layout, 1)[:4]))

    def run(self, program: Callable[[], Any]) -> Any:
        device = tf.zeros([]).device  # a `tf.device` scope holds for one thread only

        def on_device() -> Any:
            with tf.device(device):
                return program()

        return self.relay.run(on_device)

    def close(self) -> None:
        self.copies.close()

    def _on_host(
        self, function: Callable[..., Any], inputs: list[tf.Tensor], like: Sequence[np.ndarray]
    ) -> list[tf.Tensor]:
        def call(*arrays: np.ndarray) -> Any:
            return self.relay.ask(lambda: list(function(*arrays)))

        if tf.executing_eagerly():
            return list(map(tf.constant, function(*map(np.asarray, inputs))))
        results = tf.nest.flatten(tf.numpy_function(call, inputs, [x.dtype for x in like]))
        for result, x in zip(results, like, strict=True):
            result.set_shape(x.shape)
        return list(results)
