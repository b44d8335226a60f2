"""`alg.policies`: several agents with one set of weights."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any

import keras
import tensorflow as tf

from lio.alg.core.actor import Past
from lio.alg.core.tensors import Weights
from lio.alg.core.trajectory import Trajectory
from lio.alg.nets.network import Net
from lio.env.game import GameSpec
from lio.errors import InputError


class Tied:
    """Its weights are `[replica, policy, ...]`, so a gradient sums over the agents that share."""

    def __init__(self, net: Net, policies: Sequence[int]) -> None:
        """`policies` has each agent's, numbered in order of first use."""
        self.net, self.owners, self.memory_size = net, list(policies), net.memory_size

    @property
    def n_agents(self) -> int:
        return self.net.n_agents

    def init(self, seed: tf.Tensor) -> Weights:
        first_users = [self.owners.index(policy) for policy in range(max(self.owners) + 1)]
        return [tf.gather(w, first_users, axis=1) for w in self.net.init(seed)]

    def step(self, weights: Weights, observation: Any, past: Past) -> tuple[tf.Tensor, Any]:
        return self.net.step(self._by_agent(weights), observation, past)

    def over(self, weights: Weights, played: Trajectory, with_last: bool = False) -> tf.Tensor:
        return self.net.over(self._by_agent(weights), played, with_last)

    def penalty(self, weights: Weights, played: Trajectory) -> tf.Tensor | float:
        return self.net.penalty(self._by_agent(weights), played)

    def constrained(self, weights: Weights) -> Weights:
        return self.net.constrained(weights)

    def exported(self, weights: Weights, agent: int) -> keras.Model:
        return self.net.exported(self._by_agent(weights), agent)

    def modelling(self, agents: Sequence[int]) -> Net:
        """A giver does not know who shares, and models each agent apart."""
        return self.net.modelling(agents)

    def _by_agent(self, weights: Weights) -> Weights:
        # Not `tf.gather`, whose gradient is sparse.
        unstacked = [tf.unstack(w, axis=1) for w in weights]
        return [tf.stack([each[policy] for policy in self.owners], axis=1) for each in unstacked]


def policy_numbers(mapping: Mapping[str, str], spec: GameSpec) -> list[int]:
    """Each agent's policy. A key is a name, a pattern with `*`, or a seat's number."""
    labels: dict[int, str] = {}
    for key, label in mapping.items():
        agents = [i for i, name in enumerate(spec.names) if name == key or fnmatchcase(name, key)]
        agents = agents or [i for i in range(spec.n_agents) if str(i) == key]
        if not agents:
            raise InputError(f"alg.policies: {key!r} is none of the agents {spec.names}")
        for agent in agents:
            if labels.setdefault(agent, label) != label:
                raise InputError(
                    f"alg.policies gives {spec.names[agent]} both {labels[agent]!r} and {label!r}"
                )

    each = [labels.get(agent, agent) for agent in range(spec.n_agents)]
    kinds = spec.continuous or [False] * spec.n_agents
    spaces = list(zip(map(tuple, spec.observation_shapes), spec.n_actions, kinds, strict=True))
    for agent, first in enumerate(map(each.index, each)):
        if spaces[agent] != spaces[first]:
            raise InputError(
                f"alg.policies: {spec.names[first]} and {spec.names[agent]} cannot share "
                f"{each[agent]!r}, because their observations or actions differ in size or kind"
            )
    return list(map(list(dict.fromkeys(each)).index, each))
