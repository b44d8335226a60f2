"""The numbers that an update may read."""

from collections.abc import Sequence
from typing import Any

import tensorflow as tf

from lio.alg.settings import MethodSettings


class Hyper:
    """The iteration and every float setting, each `[replica]`: `hyper.lr_actor`, `hyper.gamma`.

    They are tensors so that replicas can differ in them, and a new value needs no new program.
    A method may replace a learner's number by a `[replica, agent]` one, with `with_numbers`.
    The helpers below are functions, because a method of this class would hide a setting's name.
    """

    def __init__(self, numbers: dict[str, tf.Tensor], iteration: tf.Tensor) -> None:
        self.numbers = numbers
        self.iteration = iteration  # how many are already done

    def __getattr__(self, name: str) -> tf.Tensor:
        numbers = vars(self).get("numbers", {})
        if name in numbers:
            return numbers[name]
        raise AttributeError(f"{name!r} is not a float setting; those are {sorted(numbers)}")


def exploration_rate(hyper: Hyper) -> tf.Tensor:
    """ε, as `[replica]`: linear in the iteration, then constant."""
    done = tf.cast(hyper.iteration, hyper.epsilon_start.dtype) / hyper.epsilon_iterations
    return hyper.epsilon_start + (hyper.epsilon_end - hyper.epsilon_start) * tf.minimum(done, 1)


def with_numbers(hyper: Hyper, **numbers: tf.Tensor) -> Hyper:
    return Hyper(hyper.numbers | numbers, hyper.iteration)


def of_agents(hyper: Hyper, agents: Sequence[int]) -> Hyper:
    """Return the numbers for an agent axis that lists `agents`, as that of opponent models does."""
    own = {name: x for name, x in hyper.numbers.items() if x.shape.rank == 2}
    return with_numbers(hyper, **{name: tf.gather(x, agents, axis=1) for name, x in own.items()})


def numbers_of(settings: MethodSettings, replicas: int, dtype: Any = tf.float32) -> dict[str, Any]:
    """Each float setting as a `[replica]` tensor."""
    return {name: tf.constant([x] * replicas, dtype) for name, x in settings.floats().items()}
