"""One Keras model, applied to the stacked weights of every replica and agent."""

import copy
import math
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple, Protocol, Self

import keras
import numpy as np
import tensorflow as tf

from lio.alg.core.actor import Past
from lio.alg.core.noise import WEIGHTS, Stream
from lio.alg.core.tensors import Weights, along, masked_mean
from lio.alg.core.trajectory import Trajectory
from lio.alg.nets import stacked
from lio.alg.nets.layers import with_stock_layers
from lio.alg.nets.one_hot import OneHot
from lio.env.game import GameSpec
from lio.errors import InputError, refuse_other_backend


class Sizes(NamedTuple):
    """What a model for one agent is built from."""

    observation: tuple[int, ...]
    actions: int  # how many outputs a policy needs: two for each continuous dimension
    seen_actions: int  # the length of the other agents' one-hot seen actions, joined
    agents: int


Build = Callable[[Sizes], keras.Model]


class Net(Protocol):
    """What a policy or a critic needs of a `Network`, or of one that is recurrent or tied."""

    memory_size: int

    @property
    def n_agents(self) -> int:
        """The length of the agent axis of its inputs."""

    @property
    def owners(self) -> list[int]:
        """For each agent, the place of its weights on their second axis."""

    def init(self, seed: tf.Tensor) -> Weights: ...

    def step(self, weights: Weights, observation: Any, past: Past) -> tuple[tf.Tensor, Any]:
        """`[replica, agent, episode, output]` at one step, and the next memory or None."""

    def over(self, weights: Weights, played: Trajectory, with_last: bool = False) -> tf.Tensor:
        """`[replica, agent, episode, step, output]`; `with_last` adds the final observation."""

    def penalty(self, weights: Weights, played: Trajectory) -> tf.Tensor | float:
        """The loss that the layers' regularisers add, as `[replica, agent]`; 0 if none has one."""

    def constrained(self, weights: Weights) -> Weights:
        """The weights after the layers' constraints."""

    def exported(self, weights: Weights, agent: int) -> keras.Model:
        """A model of its own, with the first replica's weights for `agent`."""

    def modelling(self, agents: Sequence[int]) -> "Net":
        """For opponent models: fresh weights, with one of `agents` at each place of that axis."""


class Network:
    """A model without weights of its own.

    The policy, the prime policy, a target net and an opponent model are all weights for a Network.
    """

    memory_size = 0

    def __init__(self, name: str, build: Build, spec: GameSpec) -> None:
        refuse_other_backend(keras.backend.backend())
        self.label = f"{name}/"  # from which its weights are drawn
        n, seen = spec.n_agents, spec.seen_sizes
        outputs = [size * (1 + any(spec.continuous)) for size in spec.n_actions]
        padded = Sizes(spec.observation_shape, max(outputs), max(seen) * (n - 1), n)
        self._build_another = partial(build, padded)
        # Inside this scope Keras puts off initialising, so each variable still has its initialiser.
        with keras.StatelessScope():
            self.model = build(padded)
            _refuse_unsupported(name, self.model)
            self.initializers = [v._initializer for v in self.model.trainable_variables]

        true_sizes = [
            Sizes(tuple(spec.observation_shapes[i]), outputs[i], sum(seen) - seen[i], n)
            for i in range(n)
        ]
        models = {sizes: build(sizes) for sizes in set(true_sizes) - {padded}}
        self.true_models = [models.get(sizes, self.model) for sizes in true_sizes]
        self._models: dict[str, keras.Model] = {}
        self._traced_once = tf.function(stacked.vectorized, autograph=False)
        self.is_regularized = any(v.regularizer for v in self.model.trainable_variables) or any(
            layer.activity_regularizer for layer in self.model._flatten_layers()
        )

    @property
    def n_agents(self) -> int:
        return len(self.true_models)

    @property
    def owners(self) -> list[int]:
        return list(range(self.n_agents))

    def __call__(self, weights: Weights, *nested: Any) -> tf.Tensor:
        """Apply `[replica, agent, ...]` weights to `[replica, agent, *rows, *features]` inputs.

        Returns `[replica, agent, *rows, outputs]`. The model sees a uint8 image `expanded`.
        """
        leading, weights, batches = self._stacked(weights, nested)
        if stacked.runs_by_hand(self.model):
            outputs = stacked.by_hand(self.model, weights, batches)
        else:  # eagerly, `tf.vectorized_map` would trace again at every call
            run = self._traced_once if tf.executing_eagerly() else stacked.vectorized
            outputs = run(self._model_for(weights), weights, list(map(stacked.features, batches)))
        return tf.reshape(outputs, [*leading, outputs.shape[-1]])

    def penalty_on(self, weights: Weights, real: tf.Tensor, *nested: Any) -> tf.Tensor | float:
        """`penalty`, for inputs that count where `[replica, agent, episode, step]` `real` is 1."""
        if not self.is_regularized:
            return 0.0
        leading, weights, batches = self._stacked(weights, nested)
        batches = list(map(stacked.features, batches))
        by_row = stacked.regularization(self._model_for(weights), weights, batches)
        return masked_mean(tf.reshape(by_row, leading), real)

    def penalty(self, weights: Weights, played: Trajectory) -> tf.Tensor | float:
        return self.penalty_on(weights, played.acted, played.observation)

    def constrained(self, weights: Weights) -> Weights:
        return [
            stacked.for_each_agent(variable.constraint, w) if variable.constraint else w
            for variable, w in zip(self.model.trainable_variables, weights, strict=True)
        ]

    def _stacked(self, weights: Weights, nested: Any) -> tuple[Any, Weights, list[Any]]:
        """Return the leading shape, `[stack, ...]` weights and `[stack, row, ...]` inputs."""
        inputs = tf.nest.flatten(nested)
        leading = inputs[0].shape[: 1 - len(self.model.inputs[0].shape)]
        stack, rows = math.prod(leading[:2]), math.prod(leading[2:])
        weights = [tf.reshape(w, [stack, *w.shape[2:]]) for w in weights]
        batches = [tf.reshape(x, [stack, rows, *x.shape[len(leading) :]]) for x in inputs]
        if batches[0].dtype == tf.uint8:
            if batches[0].shape.rank != 5 or batches[0].shape[-1] != 1:
                raise InputError("a game's observations must be float32, not uint8")
            dtype = weights[0].dtype if weights else tf.float32
            batches[0] = OneHot(batches[0], self.model.inputs[0].shape[-1], dtype)
        return leading, weights, batches

    def _model_for(self, weights: Weights) -> keras.Model:
        """Keras casts to a model's own type, so the gradient check needs a twin in float64."""
        if weights and weights[0].dtype == tf.float64:
            if "float64" not in self._models:
                with tf.init_scope(), _default_dtype("float64"):
                    self._models["float64"] = self._build_another()
            return self._models["float64"]
        return self.model

    def step(self, weights: Weights, observation: Any, past: Past) -> tuple[tf.Tensor, Any]:
        return self(weights, observation), None

    def over(self, weights: Weights, played: Trajectory, with_last: bool = False) -> tf.Tensor:
        return self(weights, played.observations if with_last else played.observation)

    def modelling(self, agents: Sequence[int]) -> Self:
        other = copy.copy(self)
        other.label += "opponent"
        other.true_models = [self.true_models[agent] for agent in agents]
        return other

    def exported(self, weights: Weights, agent: int) -> keras.Model:
        model = with_stock_layers(self._build_another())
        model.set_weights([w[0, agent] for w in weights])
        return model

    def init(self, seed: tf.Tensor) -> Weights:
        """Draw fresh weights for `[replica]` seeds with the model's own initialisers."""
        agents = range(len(self.true_models))
        variables = self.model.trainable_variables
        label = tf.fill(seed.shape, zlib.crc32(self.label.encode()) >> 1)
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


@contextmanager
def _default_dtype(dtype: str) -> Iterator[None]:
    floatx, policy = keras.config.floatx(), keras.config.dtype_policy()
    keras.config.set_floatx(dtype)
    keras.config.set_dtype_policy(dtype)
    try:
        yield
    finally:
        keras.config.set_floatx(floatx)
        keras.config.set_dtype_policy(policy)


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
