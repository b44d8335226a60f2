"""`alg.seats`: fresh learners beside agents that are already trained."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from lio.alg.core.actor import Choice, Past
from lio.alg.core.hyper import Hyper
from lio.alg.core.noise import PARTNERS, Stream
from lio.alg.core.tensors import along, named, swapped, tree_map
from lio.alg.core.trajectory import Steps, Trajectory, Transfers
from lio.alg.method import Method, Metrics, Play
from lio.alg.wrappers.base import MethodWrapper
from lio.env.game import View
from lio.errors import InputError
from lio.trained.mixtures import Mixture


class Frozen(NamedTuple):
    members: Mixture
    each_episode: bool  # if False, seed s always meets member s, modulo their number
    pays: bool = True
    acts: bool = True  # if False, the seat's learner acts, and the member only pays


class WithPartners(NamedTuple):
    inner: Any
    seed: tf.Tensor  # [replica]
    partners: Any = ()  # by seat, during a rollout: a member's weights per replica and episode


class Seated(MethodWrapper):
    """The inner method must not give from frozen seats: its agents there neither play nor learn."""

    def __init__(
        self, inner: Method, frozen: Mapping[int, Frozen], learning: Mapping[int, Any]
    ) -> None:
        """`learning` has, by seat, saved states with `member` in place of `replica`."""
        super().__init__(inner)
        self.frozen, self.learning = frozen, learning
        self.inherit_needs(inner, *(seat.members for seat in frozen.values()))
        self.acting = [seat for seat, each in frozen.items() if each.acts]
        paying = [seat for seat, each in frozen.items() if each.pays]
        # Each is [1, agent]. An audit puts variables in place of the last two.
        self.frozen_giver, self.frozen_actor, self.frozen_payer = (
            tf.constant(np.isin([range(inner.spec.n_agents)], x))
            for x in (list(frozen), self.acting, paying)
        )
        self.is_discrete = tf.constant(np.logical_not([inner.spec.continuous]))

    def init(self, seed: tf.Tensor) -> WithPartners:
        state = self.inner.init(seed)
        for seat, members in self.learning.items():
            saved = tree_map(lambda x: tf.gather(x, seed % x.shape[0]), members)
            state = self._with_agent(seat, state, self.inner.taken_over(state, saved))
        return WithPartners(state, seed)

    def _with_agent(self, seat: int, fresh: Any, brought: Any) -> Any:
        shapes = {path: x.shape for path, x in named(brought)}
        for path, x in named(fresh):
            if shapes.get(path) != x.shape:
                raise InputError(
                    f"alg.seats.{seat}: to go on learning, an agent needs this run's method "
                    f"and layer sizes, but its {path} is not of shape {x.shape[2:]}"
                )
        return tree_map(
            lambda a, b: a if a is b else tf.where(self._only(seat, a), b, a), fresh, brought
        )

    def update(
        self, state: WithPartners, first: Trajectory, play: Play, hyper: Hyper
    ) -> tuple[WithPartners, Metrics]:
        def play_seated(weights: Any) -> Trajectory:
            return self._for_learners(play(WithPartners(weights, state.seed)))

        inner, metrics = self.inner.update(
            state.inner, self._for_learners(first), play_seated, hyper
        )
        return WithPartners(inner, state.seed), metrics

    def _for_learners(self, played: Trajectory) -> Trajectory:
        """Make the frozen agents part of the world.

        Their pay becomes rewards. The action that each took becomes its only legal one, so it
        learns nothing and nobody can shape it.
        """
        if any(self.spec.continuous):  # a continuous agent is left with no dimension of its own
            taken = (played.action == 1) & along(self.is_discrete, played.action)
        else:
            taken = tf.one_hot(played.action, played.legal.shape[-1]) > 0
        paid = Transfers(played.incentives, played.charges)
        theirs = tree_map(lambda x: tf.where(along(self.frozen_giver, x), x, 0), paid)
        return played.with_pay(tree_map(tf.subtract, paid, theirs))._replace(
            legal=tf.where(along(self.frozen_actor, taken), taken, played.legal),
            reward=played.with_pay(theirs).payoffs,
        )

    def begin(self, weights: WithPartners, stream: Stream, episodes: int) -> WithPartners:
        draws = stream._replace(purpose=stream.purpose + PARTNERS)
        noise = draws.uniform(episodes, 1, self.spec.n_agents)[0]
        partners = {}
        for seat, (members, each_episode, *_) in self.frozen.items():
            drawn = tf.cast(noise[..., seat] * members.size, tf.int32)
            fixed = tf.tile(weights.seed[:, None], [1, episodes])
            chosen = (drawn if each_episode else fixed) % members.size
            partners[seat] = members.gather(tf.reshape(chosen, [-1]))
        return WithPartners(
            self.inner.begin(weights.inner, stream, episodes), weights.seed, partners
        )

    def act(
        self, weights: WithPartners, view: View, past: Past, noise: Any, epsilon: Any
    ) -> Choice:
        choice = learned = self.inner.act_within(weights.inner, view, past, noise, epsilon)
        apart = tree_map(_episodes_apart, (view, past, noise))
        partners = self._partners(weights, noise)
        for seat in self.acting:  # they play without ε
            theirs = self.frozen[seat].members.act_within(
                partners[seat], *apart, tf.zeros(apart[2].shape[:1])
            )
            choice = tree_map(lambda a, b, k=seat: self._seated(k, a, b, 2), theirs, choice)
        return tree_map(lambda a, b: tf.where(along(self.frozen_actor, a), a, b), choice, learned)

    def transfers(self, weights: WithPartners, steps: Steps, spent: Any = None) -> Transfers:
        paid = super().transfers(weights, steps, spent)
        apart = tree_map(_episodes_apart, (steps,) if spent is None else (steps, spent))
        for seat, partner in self._partners(weights, steps.acted).items():
            theirs = self.frozen[seat].members.transfers(partner, *apart)
            theirs = tree_map(lambda x: tf.where(along(self.frozen_payer, x), x, 0), theirs)
            paid = Transfers(
                self._seated(seat, theirs.incentives, paid.incentives, 3),
                self._seated(seat, theirs.charges, paid.charges, 2),
            )
        return paid

    def models(self, state: Any, agent: int) -> dict[str, Any]:
        if agent in self.acting:
            raise InputError(f"agent {agent} was seated frozen; load the run that trained it")
        return super().models(state, agent)

    def _partners(self, weights: WithPartners, like: tf.Tensor) -> dict[int, Any]:
        """Outside a rollout nothing is drawn, and a seat has its seed's member."""
        if weights.partners:
            return dict(weights.partners)
        seeds = tf.repeat(weights.seed, like.shape[2])
        return {
            k: seat.members.gather(seeds % seat.members.size) for k, seat in self.frozen.items()
        }

    def _seated(self, seat: int, theirs: tf.Tensor, ours: tf.Tensor, axis: int) -> tf.Tensor:
        """Put `theirs`, which has a replica per episode, in `seat`. `axis` is that of episodes."""
        theirs = tf.squeeze(theirs, axis)
        theirs = tf.reshape(theirs, [ours.shape[0], ours.shape[axis], *theirs.shape[1:]])
        theirs = tf.experimental.numpy.moveaxis(theirs, 1, axis)
        return tf.where(self._only(seat, ours), theirs, ours)

    def _only(self, seat: int, like: tf.Tensor) -> tf.Tensor:
        return along(tf.constant(np.arange(self.spec.n_agents)[None] == seat), like)


def _episodes_apart(x: tf.Tensor) -> tf.Tensor:
    """[replica, agent, episode, ...] → [replica · episode, agent, 1, ...]"""
    replicas, agents, episodes, *rest = x.shape
    return tf.reshape(swapped(x), [replicas * episodes, agents, 1, *rest])
