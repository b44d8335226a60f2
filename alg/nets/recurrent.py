"""`alg.memory`: observation → encoder → GRU or LSTM cell → the agent's own model."""

import copy
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self

import keras
import tensorflow as tf
from keras import ops

from lio.alg.core.actor import Past
from lio.alg.core.loops import recurrence
from lio.alg.core.tensors import Weights, tree_map
from lio.alg.core.trajectory import Trajectory, action_features
from lio.alg.nets.models import default_model
from lio.alg.nets.network import Build, Network, Sizes
from lio.alg.settings import NetworkSettings
from lio.env.game import GameSpec

Parts = Sequence[Any]  # each [..., unit]: a tensor per gate, or per part of the memory


def gru(seen: Parts, recalled: Parts, memory: Parts) -> Parts:
    """Each gate has a term from the input and one from the memory."""
    keep, reset = ops.sigmoid(seen[0] + recalled[0]), ops.sigmoid(seen[1] + recalled[1])
    return [keep * memory[0] + (1 - keep) * ops.tanh(seen[2] + reset * recalled[2])]


def lstm(seen: Parts, recalled: Parts, memory: Parts) -> Parts:
    """The memory is (h, c). The forget gate starts open, with a bias of 1."""
    write, keep, new, show = (a + b for a, b in zip(seen, recalled, strict=True))
    cell = ops.sigmoid(keep + 1) * memory[1] + ops.sigmoid(write) * ops.tanh(new)
    return [ops.sigmoid(show) * ops.tanh(cell), cell]


class _Cell(NamedTuple):
    advance: Callable[[Parts, Parts, Parts], Parts]
    gates: int
    parts: int


_CELLS = {"gru": _Cell(gru, 3, 1), "lstm": _Cell(lstm, 4, 2)}


class Recurrent:
    """Three networks, so that only the smallest runs step by step when an episode is replayed."""

    def __init__(self, name: str, model: Build, spec: GameSpec, settings: NetworkSettings) -> None:
        self.settings, self.cell = settings, _CELLS[str(settings.memory)]
        units, self.n_actions = settings.memory_units, max(spec.n_actions)
        self.memory_size, gates = self.cell.parts * units, self.cell.gates * units
        fed = self.n_actions * settings.sees_previous_action + settings.sees_previous_reward

        def encoder(sizes: Sizes) -> keras.Model:
            return default_model(settings, sizes, [units], gates, fed or None)

        def recall(sizes: Sizes) -> keras.Model:
            return default_model(
                settings, sizes._replace(observation=(units,)), [], gates, None, False
            )

        self.networks = [
            Network(f"{name} encoder", encoder, spec),
            Network(f"{name} cell", recall, spec),
            Network(name, lambda sizes: model(sizes._replace(observation=(units,))), spec),
        ]

    @property
    def n_agents(self) -> int:
        return self.networks[0].n_agents

    @property
    def owners(self) -> list[int]:
        return self.networks[0].owners

    def init(self, seed: tf.Tensor) -> Weights:
        return [w for network in self.networks for w in network.init(seed)]

    def step(self, weights: Weights, observation: Any, past: Past) -> tuple[tf.Tensor, Any]:
        (encoder, first), (_, kernel), (head, last) = self._with_weights(weights)
        own, *beside = tf.nest.flatten(observation)
        seen = encoder(first, own, self._fed(past))
        memory = self._advance(kernel, seen, tf.split(past.memory, self.cell.parts, axis=-1))
        return head(last, memory[0], beside), tf.concat(memory, axis=-1)

    def over(self, weights: Weights, played: Trajectory, with_last: bool = False) -> tf.Tensor:
        head, last = self._with_weights(weights)[-1]
        return head(last, self._head_inputs(weights, played, with_last))

    def penalty(self, weights: Weights, played: Trajectory) -> tf.Tensor | float:
        head, last = self._with_weights(weights)[-1]
        if not head.is_regularized:
            return 0.0
        return head.penalty_on(last, played.acted, self._head_inputs(weights, played, False))

    def constrained(self, weights: Weights) -> Weights:
        return [w for network, own in self._with_weights(weights) for w in network.constrained(own)]

    def _head_inputs(self, weights: Weights, played: Trajectory, with_last: bool) -> Any:
        """Replay the episodes through the encoder and the cell."""
        (encoder, first), (_, kernel), _ = self._with_weights(weights)
        steps = played.acted.shape[-1] + with_last
        observation, previous = tree_map(
            lambda x: x[:, :, :, :steps], (played.observations, played.previous)
        )
        own, *beside = tf.nest.flatten(observation)
        seen = encoder(first, own, self._fed(previous))
        # As in the rollout, memory moves when its agent acts, and leaves with the agent.
        present = played.turns.present
        masks = [played.acted, present - played.acted] if tf.is_tensor(present) else []
        masks = [tf.pad(x, [[0, 0]] * 3 + [[0, int(with_last)]])[..., None] for x in masks]

        def advance(kernel: Weights, memory: Parts, now: list[tf.Tensor]) -> Any:
            seen, *masks = now
            kept = new = self._advance(kernel, seen, memory)
            if masks:
                kept = [masks[0] * a + masks[1] * b for a, b in zip(new, memory, strict=True)]
            return kept, new[0]

        empty = tf.zeros([*seen.shape[:3], self.settings.memory_units], seen.dtype)
        by_step = [tf.transpose(x, [3, 0, 1, 2, 4]) for x in [seen, *masks]]
        _, outputs = recurrence(advance, kernel, [empty] * self.cell.parts, by_step)
        return tf.transpose(outputs, [1, 2, 3, 0, 4]), beside

    def exported(self, weights: Weights, agent: int) -> keras.Model:
        """[observation, previous action and reward if fed, memory] → [outputs, memory]"""
        encoder, recall, head = (
            network.exported(own, agent) for network, own in self._with_weights(weights)
        )
        memory = keras.Input((self.memory_size,))
        before = ops.split(memory, self.cell.parts, axis=-1)
        terms = [ops.split(x, self.cell.gates, -1) for x in (encoder.output, recall(before[0]))]
        after = self.cell.advance(terms[0], terms[1], before)
        beside = [keras.Input(x.shape[1:]) for x in head.inputs[1:]]
        outputs = head([after[0], *beside] if beside else after[0])
        return keras.Model(
            [*encoder.inputs, *beside, memory], [outputs, ops.concatenate(after, -1)]
        )

    def modelling(self, agents: Sequence[int]) -> Self:
        other = copy.copy(self)
        other.networks = [network.modelling(agents) for network in self.networks]
        return other

    def _advance(self, kernel: Weights, seen: tf.Tensor, memory: Parts) -> Parts:
        terms = seen, self.networks[1](kernel, memory[0])
        by_gate = [tf.split(term, self.cell.gates, axis=-1) for term in terms]
        return self.cell.advance(by_gate[0], by_gate[1], memory)

    def _fed(self, past: Past) -> list[tf.Tensor]:
        features = []
        if self.settings.sees_previous_action:
            features.append(action_features(past.action, self.n_actions, past.reward.dtype))
        if self.settings.sees_previous_reward:
            features.append(past.reward[..., None])
        return features and [tf.concat(features, axis=-1)]

    def _with_weights(self, weights: Weights) -> list[tuple[Network, Weights]]:
        left = iter(weights)
        return [(n, [next(left) for _ in n.model.trainable_variables]) for n in self.networks]
