"""A game in JAX as a `Game`, which runs inside the compiled program as a built-in one does."""

from collections.abc import Callable
from typing import Any

import jax
import tensorflow as tf
from jax.experimental import jax2tf

from lio.env.adapters.jax_episode import JaxEpisode, Shown
from lio.env.game import Game, Outcome, Turn, View, legal_actions
from lio.env.settings import KeywordSettings
from lio.errors import GameError, described


class JaxGame(Game):
    def __init__(self, env: Any, settings: KeywordSettings) -> None:
        try:
            episode = JaxEpisode(env, settings)
            self.layout = episode.layout
            self.spec = self.layout.spec(settings, max_steps=episode.max_steps, step_noise=2)
            self._reset, self._step = _converted(episode.reset), _converted(episode.step)
            self._try_a_step()
        except Exception as error:
            raise GameError(
                f"cannot compile the JAX game {settings.name}: {described(error)}"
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
        )

    def _try_a_step(self) -> None:
        """Some operations of JAX's convert, and fail only when TensorFlow runs them."""
        state = self.example_state()
        action = tf.cast(legal_actions(self.spec, self.observe(state)), tf.float32)
        if not self.layout.continuous:
            action = tf.argmax(action, axis=-1, output_type=tf.int32)
        self._step(key_of(tf.zeros([1, 2])), state, action)


def key_of(noise: tf.Tensor) -> tf.Tensor:
    """Return `[batch, 2]` JAX keys, with all the bits of `[batch, 2]` uniform numbers."""
    return tf.bitcast(noise, tf.uint32)


def _converted(function: Callable[..., Any]) -> Any:
    """Return a TensorFlow function of a batch of episodes, which is traced once for each size."""
    platforms = ["cpu", "cuda"] if tf.config.get_visible_devices("GPU") else ["cpu"]
    batched = jax2tf.convert(
        jax.vmap(jax.jit(function)), with_gradient=False, native_serialization_platforms=platforms
    )
    return tf.function(batched, jit_compile=True, autograph=False)
