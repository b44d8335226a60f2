"""Baselines that trained on a wrapped game, as players of the game itself.

Each plays as it did in training, so agents of any method can meet in one game.
"""

from abc import abstractmethod
from typing import Any

import numpy as np
import tensorflow as tf

from lio.alg.core.actor import Actor, Choice, Past
from lio.alg.core.trajectory import Steps, Transfers
from lio.alg.learners.categorical import choose_from
from lio.env.game import Game, View
from lio.env.wrappers.gifts import GiftActions
from lio.env.wrappers.joint import JointControl
from lio.env.wrappers.traces import RewardTraces
from lio.errors import InputError


class _Unwrapped(Actor):
    def __init__(self, actor: Actor, game: Any) -> None:
        self.actor, self.game = actor, game

    @abstractmethod
    def wrapped(self, view: View, past: Past) -> View:
        """The view that the wrapper would have shown."""

    def probabilities(self, weights: Any, view: View, past: Any) -> tf.Tensor:
        """Of the wrapped game's actions."""
        view = self.wrapped(view, past)
        noise, epsilon = tf.fill(view.legal.shape, 0.5), tf.zeros(view.legal.shape[:1])
        return tf.nn.softmax(self.actor.act(weights, view, past, noise, epsilon).logits)

    def value(self, state: Any, view: View, past: Past) -> tf.Tensor | None:
        value = self.actor.value(state, self.wrapped(view, past), past)
        return None if value is None else tf.broadcast_to(value, past.reward.shape)


class _Tracing(_Unwrapped):
    """Inequity aversion keeps everyone's reward traces in its memory."""

    sees_all_rewards = True

    def __init__(self, actor: Actor, game: RewardTraces) -> None:
        super().__init__(actor, game)
        self.memory_size = game.spec.n_agents

    def wrapped(self, view: View, past: Past) -> View:
        traces = self.game.decay * past.memory + tf.transpose(past.reward, [0, 2, 1])[:, None]
        return view._replace(observation=(view.observation, traces))

    def act(self, weights: Any, view: View, past: Past, noise: Any, epsilon: Any) -> Choice:
        view = self.wrapped(view, past)
        return self.actor.act(weights, view, past, noise, epsilon)._replace(
            memory=view.observation[1]
        )


class _MoveThenGift(_Unwrapped):
    """Discrete gifts: the move from its marginal, then each gift given the move and the rest."""

    samples_gifts = True

    def __init__(self, actor: Actor, game: GiftActions) -> None:
        super().__init__(actor, game)
        joint = np.arange(max(game.spec.n_actions))
        own = joint < np.array(game.spec.n_actions)[:, None]
        # [agent, joint action, move] and [giver, recipient, joint action]
        self.moves = np.eye(game.moves.max(), dtype=np.float32)[joint % game.moves[:, None]]
        self.moves *= own[..., None]
        self.pays = (joint // game.moves[:, None, None] & game.bits[..., None] > 0).astype(
            np.float32
        )

    def wrapped(self, view: View, past: Past) -> View:
        return View(view.observation, self._joint(tf.cast(view.legal, tf.float32)) > 0)

    def _joint(self, by_move: tf.Tensor) -> tf.Tensor:
        return tf.einsum("ra...m,ajm->ra...j", by_move, self.moves)

    def act(self, weights: Any, view: View, past: Past, noise: Any, epsilon: Any) -> Choice:
        marginal = tf.einsum("raej,ajm->raem", self.probabilities(weights, view, past), self.moves)
        return choose_from(marginal, view.legal, noise)

    def transfers(self, weights: Any, steps: Steps, spent: Any = None) -> Transfers:
        taken = tf.one_hot(steps.action, self.moves.shape[-1]) > 0
        chances = self.probabilities(weights, View(steps.observation, taken), None)
        for recipient in range(len(self.pays)):
            pays = self.pays[:, recipient, None, None]
            threshold = steps.gift_noise[..., recipient] * tf.reduce_sum(chances, axis=-1)
            paid = tf.reduce_sum(chances * pays, axis=-1) > threshold
            chances *= tf.where(paid[..., None], pays, 1 - pays)
        joint = tf.argmax(chances, axis=-1, output_type=tf.int32)  # the only one that is left
        return self.actor.transfers(weights, steps._replace(action=joint), spent)


class _Dealing(_Unwrapped):
    """The centralised learner: each agent's part of the joint action, given the earlier parts."""

    sees_whole_state = True

    def wrapped(self, view: View, past: Past) -> View:
        each = [
            tf.gather(view.legal[:, i], own, axis=-1) for i, own in enumerate(self.game.parts.T)
        ]
        return View(view.whole, tf.reduce_all(each, axis=0)[:, None])

    def act(self, weights: Any, view: View, past: Past, noise: Any, epsilon: Any) -> Choice:
        chances, choices = self.probabilities(weights, view, past)[:, 0], []
        for agent, own in enumerate(self.game.parts.T):
            marginal = chances @ tf.one_hot(own, noise.shape[-1])
            choices.append(choose_from(marginal, view.legal[:, agent], noise[:, agent])[:2])
            chances *= tf.cast(choices[-1][0][..., None] == own, chances.dtype)
        return Choice(*(tf.stack(each, axis=1) for each in zip(*choices, strict=True)))


def player(actor: Actor, trained_on: Game) -> Actor:
    """`actor` for the real game. A wrapper that only keeps the whole state needs no undoing."""
    kinds: dict[type, Any] = {
        RewardTraces: _Tracing,
        GiftActions: _MoveThenGift,
        JointControl: _Dealing,
    }
    kind = kinds.get(type(trained_on))
    if kind and (actor.memory_size or trained_on.spec.own_terms):
        raise InputError(
            "discrete gifts, inequity aversion and the centralised learner can be loaded only "
            "without alg.memory and on tensor games; `lio evaluate` plays them in any case"
        )
    return actor if kind is None else kind(actor, trained_on)
