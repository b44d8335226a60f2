"""Many agents as stacked weights, a different one in each replica or seat."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from lio.alg.core.actor import Actor, Choice, Past
from lio.alg.core.tensors import T, along, tree_map
from lio.alg.core.trajectory import Steps, Transfers
from lio.alg.learners.categorical import choose_from
from lio.env.game import View


class Script(Actor):
    """Plays one of the game's `View.scripts`. It has no weights, and gives nothing."""

    def __init__(self, name: str) -> None:
        self.name = name

    def act(self, weights: Any, view: View, past: Past, noise: Any, epsilon: Any) -> Choice:
        return choose_from(view.scripts[self.name], view.legal, noise)


class Group(NamedTuple):
    """Members that share an architecture. A member has an agent for every seat."""

    actor: Actor
    weights: Any  # with `member` in place of `replica`
    size: int


class Drawn(NamedTuple):
    """For each group, a member per replica; `mine` says where it is the one that plays."""

    weights: list[Any]
    mine: list[tf.Tensor]


class Mixture(Actor):
    """Each replica is played by one member. Members are numbered through the groups in order."""

    def __init__(self, groups: Sequence[Group]) -> None:
        self.groups, self.size = groups, sum(group.size for group in groups)
        self.inherit_needs(*(group.actor for group in groups))

    def gather(self, members: tf.Tensor) -> Drawn:
        """The weights of `[replica]` members."""
        drawn = Drawn([], [])
        for group in self.groups:
            rows = tf.clip_by_value(members, 0, group.size - 1)
            drawn.weights.append(tree_map(lambda w, at=rows: tf.gather(w, at), group.weights))
            drawn.mine.append(rows == members)
            members -= group.size
        return drawn

    def act(self, weights: Drawn, view: View, past: Past, noise: Any, epsilon: Any) -> Choice:
        each = zip(self.groups, weights.weights, strict=True)
        choices = [group.actor.act_within(own, view, past, noise, epsilon) for group, own in each]
        return _picked(weights.mine, choices)

    def transfers(self, weights: Drawn, steps: Steps, spent: Any = None) -> Transfers:
        each = zip(self.groups, weights.weights, strict=True)
        return _picked(weights.mine, [g.actor.transfers(own, steps, spent) for g, own in each])


def _picked(mine: list[tf.Tensor], results: list[T]) -> T:
    picked = results[0]
    for where, result in zip(mine[1:], results[1:], strict=True):
        picked = tree_map(lambda a, b, w=where: tf.where(along(w, a), a, b), result, picked)
    return picked


class Lineup(Actor):
    """Each seat is played by a member of its own.

    Every member is shown the whole game in a replica of its own, and only its seat's part is kept.
    That works for any actor, at N times the arithmetic.
    """

    def __init__(self, mixture: Mixture, n_agents: int) -> None:
        self.mixture, self.n = mixture, n_agents
        self.inherit_needs(mixture)

    def gather(self, members: tf.Tensor) -> Drawn:
        """The weights of `[replica, seat]` members."""
        return self.mixture.gather(tf.reshape(members, [-1]))

    def act(self, weights: Drawn, view: View, past: Past, noise: Any, epsilon: Any) -> Choice:
        shown = tree_map(self._copied, (view, past, noise, epsilon))
        return tree_map(self._own_seat, self.mixture.act(weights, *shown))

    def transfers(self, weights: Drawn, steps: Steps, spent: Any = None) -> Transfers:
        shown = tree_map(self._copied, (steps,) if spent is None else (steps, spent))
        return tree_map(self._own_seat, self.mixture.transfers(weights, *shown))

    def _copied(self, x: tf.Tensor) -> tf.Tensor:
        return tf.gather(x, np.repeat(np.arange(x.shape[0]), self.n))

    def _own_seat(self, x: tf.Tensor) -> tf.Tensor:
        pairs = tf.reshape(x, [x.shape[0] // self.n, self.n * self.n, *x.shape[2:]])
        return pairs[:, :: self.n + 1]
