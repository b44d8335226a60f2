"""Schedules for λ, the weight of the cost as a penalty. Every tensor is `[replica]`."""

from typing import Any, NamedTuple

import tensorflow as tf

from lio.alg.core.hyper import Hyper


class Schedule:
    """Constant: λ is `cost_weight`."""

    def init(self, zero: tf.Tensor) -> Any:
        return ()

    def weight(self, state: Any, hyper: Hyper) -> tf.Tensor:
        return hyper.cost_weight

    def after_evaluation(self, state: Any, collective_return: tf.Tensor) -> Any:
        return state


class Linear(Schedule):
    """λ rises from 0 to 1 over `moves` iterations."""

    def __init__(self, moves: int) -> None:
        self.moves = moves

    def weight(self, state: Any, hyper: Hyper) -> tf.Tensor:
        return tf.minimum(tf.cast(hyper.iteration, hyper.cost_weight.dtype) / self.moves, 1)


class Record(NamedTuple):
    weight: tf.Tensor
    previous_return: tf.Tensor


class Adaptive(Schedule):
    """λ moves by 1/`moves` within [0, 1]: up after an evaluation that beat the last, else down."""

    def __init__(self, moves: int) -> None:
        self.moves = moves

    def init(self, zero: tf.Tensor) -> Record:
        return Record(zero, zero + zero.dtype.max)  # the first evaluation has nothing to beat

    def weight(self, state: Record, hyper: Hyper) -> tf.Tensor:
        return state.weight

    def after_evaluation(self, state: Record, collective_return: tf.Tensor) -> Record:
        better = tf.cast(collective_return > state.previous_return, state.weight.dtype)
        weight = state.weight + (2 * better - 1) / self.moves
        return Record(tf.clip_by_value(weight, 0, 1), collective_return)
