"""One Keras model, applied to the stacked weights of every replica and agent."""

import copy
import math
import zlib
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import keras
import numpy as np
import tensorflow as tf

from lio.alg.core.noise import WEIGHTS, Stream
from lio.alg.core.tensors import Weights, along
from lio.alg.nets import stacked
from lio.env.base_settings import InputError
from lio.env.game import GameSpec


class Sizes(NamedTuple):
    """What a model for one agent is built from."""

    observation: tuple[int, ...]
    actions: int
    seen_actions: int  # the length of the other agents' one-hot seen actions, joined
    agents: int


class Network:
    """A model without weights of its own.

    The policy, the prime policy, a target net and an opponent model are all weights for a Network.
    """

    def __init__(self, name: str, build: Callable[[Sizes], keras.Model], spec: GameSpec) -> None:
        self.name = name
        n, seen = spec.n_agents, spec.seen_sizes
        padded = Sizes(spec.observation_shape, max(spec.n_actions), max(seen) * (n - 1), n)
        self._build_another = partial(build, padded)
        # Inside this scope Keras puts off initialising, so each variable still has its initialiser.
        with keras.StatelessScope():
            self.model = build(padded)
            _refuse_unsupported(name, self.model)
            self.initializers = [v._initializer for v in self.model.trainable_variables]

        true_sizes = [
            Sizes(tuple(spec.observation_shapes[i]), spec.n_actions[i], sum(seen) - seen[i], n)
            for i in range(n)
        ]
        models = {sizes: build(sizes) for sizes in set(true_sizes) - {padded}}
        self.true_models = [models.get(sizes, self.model) for sizes in true_sizes]
        self._traced_once = tf.function(partial(stacked.vectorized, self.model), autograph=False)

    def __call__(self, weights: Weights, *nested: Any) -> tf.Tensor:
        """Apply `[replica, agent, ...]` weights to `[replica, agent, *rows, *features]` inputs.

        Returns `[replica, agent, *rows, outputs]`.
        """
        inputs = tf.nest.flatten(nested)
        leading = inputs[0].shape[: 1 - len(self.model.inputs[0].shape)]
        stack, rows = math.prod(leading[:2]), math.prod(leading[2:])
        weights = [tf.reshape(w, [stack, *w.shape[2:]]) for w in weights]
        batches = [tf.reshape(x, [stack, rows, *x.shape[len(leading) :]]) for x in inputs]
        if stacked.runs_by_hand(self.model):
            outputs = stacked.by_hand(self.model, weights, batches)
        elif tf.executing_eagerly():  # `tf.vectorized_map` would trace again at every call
            outputs = self._traced_once(weights, batches)
        else:
            outputs = stacked.vectorized(self.model, weights, batches)
        return tf.reshape(outputs, [*leading, outputs.shape[-1]])

    def exported(self, weights: Weights, agent: int) -> keras.Model:
        """A model of its own, with the first replica's weights for `agent`."""
        model = self._build_another()
        model.set_weights([w[0, agent] for w in weights])
        return model

    def init(self, seed: tf.Tensor, agents: Sequence[int] | None = None, role: str = "") -> Weights:
        """Draw fresh weights for `[replica]` seeds with the model's own initialisers.

        `agents` says whose sizes each entry of the agent axis has (default: everyone, in order).
        A second set of weights for the same network needs its own `role`.
        """
        agents = range(len(self.true_models)) if agents is None else agents
        variables = self.model.trainable_variables
        label = tf.fill(seed.shape, zlib.crc32(f"{self.name}/{role}".encode()) >> 1)
        keys = Stream(seed, label, WEIGHTS).bits(len(agents), 1, 2 * len(variables))
        keys = tf.reshape(tf.bitcast(keys, tf.int32), [-1, len(variables), 2])

        def draw(key: tf.Tensor) -> Weights:
            return [_draw(self.initializers[i], v, key[i]) for i, v in enumerate(variables)]

        drawn = tf.map_fn(draw, keys, fn_output_signature=[tf.as_dtype(v.dtype) for v in variables])
        weights = []
        for index, (variable, values) in enumerate(zip(variables, drawn, strict=True)):
            values = tf.reshape(values, [seed.shape[0], len(agents), *variable.shape])
            true_shapes = [self.true_models[i].trainable_variables[index].shape for i in agents]
            scale = [_rescale(self.initializers[index], variable.shape, s) for s in true_shapes]
            weights.append(values * along(tf.constant([scale], values.dtype), values))
        return weights


class _FixedSeed(keras.random.SeedGenerator):
    """Hands an initialiser a tensor as its seed, which Keras takes in no other way."""

    def __init__(self, key: tf.Tensor) -> None:
        self.key = key

    def next(self, ordered: bool = True) -> tf.Tensor:
        return self.key


def _draw(initializer: Any, variable: keras.Variable, key: tf.Tensor) -> tf.Tensor:
    if hasattr(initializer, "seed"):
        initializer = copy.copy(initializer)
        initializer.seed = _FixedSeed(key)
    return initializer(variable.shape, dtype=variable.dtype)


def _rescale(initializer: Any, padded: Sequence[int], true: Sequence[int]) -> float:
    """The factor that gives a padded kernel the variance that its true shape would have."""
    if not isinstance(initializer, keras.initializers.VarianceScaling) or len(padded) != 2:
        return 1.0
    counted = {"fan_in": [1, 0], "fan_out": [0, 1], "fan_avg": [1, 1]}[initializer.mode]
    return math.sqrt(np.dot(counted, padded) / np.dot(counted, true))


def _refuse_unsupported(name: str, model: keras.Model) -> None:
    if not model.built:
        raise InputError(f"the {name} model has no input shape; begin it with keras.Input(...)")
    for layer in model._flatten_layers(include_self=False):
        if isinstance(layer, keras.layers.Conv2D):
            raise InputError(
                f"the {name} model holds a Conv2D, whose second derivative over stacked weights "
                "does not compile; use lio.alg.nets.layers.PatchConv2D, which computes the same"
            )
        if layer.non_trainable_variables:
            raise InputError(
                f"the {name} model's {type(layer).__name__} keeps state besides trainable weights; "
                "a model must be pure: LayerNormalization is, BatchNormalization and Dropout not"
            )
