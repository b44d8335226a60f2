"""The numbers that an update may read."""

from typing import Any

import tensorflow as tf

from lio.alg.settings import MethodSettings


class Hyper:
    """The iteration and every float setting, each `[replica]`: `hyper.lr_actor`, `hyper.gamma`.

    They are tensors so that replicas can differ in them, and a new value needs no new program.
    """

    def __init__(self, numbers: dict[str, tf.Tensor], iteration: tf.Tensor) -> None:
        self.numbers = numbers
        self.iteration = iteration  # how many are already done

    def __getattr__(self, name: str) -> tf.Tensor:
        numbers = vars(self).get("numbers", {})
        if name not in numbers:
            raise AttributeError(f"{name!r} is not a float setting; those are {sorted(numbers)}")
        return numbers[name]

    @property
    def epsilon(self) -> tf.Tensor:
        """ε: linear in the iteration, then constant."""
        done = tf.cast(self.iteration, self.epsilon_start.dtype) / self.epsilon_iterations
        return self.epsilon_start + (self.epsilon_end - self.epsilon_start) * tf.minimum(done, 1)


def numbers_of(settings: MethodSettings, replicas: int, dtype: Any = tf.float32) -> dict[str, Any]:
    """Each float setting as a `[replica]` tensor."""
    return {name: tf.constant([x] * replicas, dtype) for name, x in settings.floats().items()}
