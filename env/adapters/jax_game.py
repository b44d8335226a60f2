"""A game in JAX as a `Game`, which runs inside the compiled program as a built-in one does."""

import re
from collections.abc import Callable
from typing import Any

import jax
import numpy as np
import tensorflow as tf
from jax.experimental import jax2tf

from lio.env.adapters.jax_episode import JaxEpisode, Shown
from lio.env.adapters.layout import warn_of_cut
from lio.env.game import Game, Outcome, Turn, View, legal_actions
from lio.env.settings import KeywordSettings
from lio.errors import GameError, described


class JaxGame(Game):
    def __init__(self, env: Any, settings: KeywordSettings) -> None:
        try:
            episode = JaxEpisode(env, settings)
            self.layout, self.doubts_cap = episode.layout, episode.doubts_cap
            self.spec = self.layout.spec(settings, max_steps=episode.max_steps, step_noise=2)
            self._reset, self._step = _converted(episode.reset), _converted(episode.step)
            self.play_first_actions(1)  # some operations convert, and fail only when they run
        except GameError:
            raise
        except Exception as error:
            raise GameError(
                f"cannot compile the JAX game {settings.name}: {_cause(error)}"
            ) from error

    def reset(self, noise: tf.Tensor) -> Shown:
        shown: Shown = self._reset(key_of(noise))
        return shown

    def observe(self, state: Shown) -> View:
        return View(state.observation, state.legal, turn=Turn(state.present, state.present))

    def step(
        self, state: Shown, action: tf.Tensor, incentives: tf.Tensor, noise: tf.Tensor
    ) -> tuple[Shown, Outcome]:
        state, stepped = self._step(key_of(noise), state, action)
        return state, Outcome(
            reward=stepped.reward,
            terminated=tf.zeros_like(stepped.over),
            counts=dict(zip(self.layout.columns, stepped.logged, strict=True)),
            truncated=stepped.over,
            finished=stepped.finished,
            faults=stepped.faults,
        )

    def name_faults(self, faults: np.ndarray) -> None:
        for kind, name in enumerate(["observation", "reward"]):
            for seat in np.flatnonzero(faults[:, kind]):
                agent = self.layout.agents[seat]
                raise GameError(f"the game failed: the {name} of {agent!r} holds NaN or infinity")
        if self.doubts_cap and faults[:, -1].any():
            self.doubts_cap = False
            warn_of_cut(self.spec.max_steps)

    def play_first_actions(self, steps: int) -> None:
        state, noise = self.example_state(), tf.fill([1, 2], 0.5)
        for _ in range(min(steps, self.spec.max_steps - 1) or 1):
            action = tf.cast(legal_actions(self.spec, self.observe(state)), tf.float32)
            if not self.layout.continuous:
                action = tf.argmax(action, axis=-1, output_type=tf.int32)
            state, stepped = self._step(key_of(noise), state, action)
            self.name_faults(stepped.faults[0].numpy())
            if stepped.over[0]:
                return


def _cause(error: Exception) -> str:
    if call := re.search(r"No FFI handler registered for (\w+)", str(error)):
        return (
            f"it calls {call[1]}, which TensorFlow cannot run; JAX calls such routines for "
            "jnp.linalg and jax.scipy.linalg, so write that step in plain array operations"
        )
    return described(error)


def key_of(noise: tf.Tensor) -> tf.Tensor:
    """Return `[batch, 2]` JAX keys, with all the bits of `[batch, 2]` uniform numbers."""
    return tf.bitcast(noise, tf.uint32)


def _converted(function: Callable[..., Any]) -> Any:
    """Return a TensorFlow function of a batch of episodes, which is traced once for each size."""
    platforms = ["cpu", "cuda"] if tf.config.get_visible_devices("GPU") else ["cpu"]
    batched = jax2tf.convert(
        jax.vmap(jax.jit(function)), with_gradient=False, native_serialization_platforms=platforms
    )
    compiled, traces = tf.function(batched, jit_compile=True, autograph=False), {}

    def traced(*arguments: Any) -> Any:
        """TensorFlow would warn of retracing, which here is meant."""
        if (size := arguments[0].shape[0]) not in traces:
            traces[size] = compiled.get_concrete_function(*arguments)
        return traces[size](*arguments)

    return traced
