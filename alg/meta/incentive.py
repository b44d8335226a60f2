"""The incentive function."""

from typing import Any

import keras
import tensorflow as tf

from lio.alg.core.tensors import Weights
from lio.alg.core.trajectory import Steps, action_features
from lio.alg.nets.network import Network
from lio.alg.pay import Reach
from lio.env.game import others


class IncentiveFunction:
    own_features = 0  # how many numbers a subclass's `inputs` adds after the seen actions

    def __init__(self, network: Network, reach: Reach) -> None:
        self.network, self.reach = network, reach

    def shares(self, weights: Weights, steps: Steps) -> tf.Tensor:
        """u[i→·] = sigmoid(f(ηᵢ; oᵢ, the others' seen actions)), zero where nothing may be paid.

        Returns `[replica, giver, recipient, episode, step]`.
        """
        return tf.sigmoid(self.logits(weights, steps)) * self.payable(steps)

    def logits(self, weights: Weights, steps: Steps) -> tf.Tensor:
        """f, in the shape of the shares."""
        logits = self.network(weights, *self.inputs(steps))
        return tf.transpose(logits, [0, 1, 4, 2, 3])

    def penalty(self, weights: Weights, steps: Steps) -> tf.Tensor | None:
        """The loss that the layers' regularisers add, as `[replica, giver]`, if they have any."""
        if not self.network.is_regularized:
            return None
        real = tf.reduce_max(self.payable(steps), axis=2)
        return self.network.penalty_on(weights, real, *self.inputs(steps))

    def inputs(self, steps: Steps) -> tuple[Any, tf.Tensor]:
        """Return the network's two inputs, each `[replica, giver, episode, step, ...]`."""
        return steps.observation, self.seen_by_each(steps)

    def payable(self, steps: Steps) -> tf.Tensor:
        """1 where a giver is present and may pay a recipient that acted, shaped as the shares."""
        return self.reach.payable(steps)

    def seen_by_each(self, steps: Steps) -> tf.Tensor:
        """[replica, giver, episode, step, feature]: the others' seen actions, joined."""
        n_agents, features = (
            len(self.reach.graph),
            self.network.model.inputs[1].shape[-1] - self.own_features,
        )
        seen = tf.gather(steps.seen_action, others(n_agents), axis=1)
        seen = tf.transpose(seen, [0, 1, 3, 4, 2, *range(5, seen.shape.rank)])
        each = action_features(seen, features // (n_agents - 1), steps.acted.dtype)
        return tf.reshape(each, [*steps.acted.shape, features])

    def models(self, weights: Weights, agent: int) -> dict[str, keras.Model]:
        """The agent's Keras model, if it is a giver."""
        gives = self.reach.graph[agent].any()
        return {"incentive": self.network.exported(weights, agent)} if gives else {}
