"""What plays a game. Methods, scripts and populations are all actors."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import tensorflow as tf

from lio.alg.core.noise import Stream
from lio.alg.core.trajectory import Steps, Transfers
from lio.env.game import View


class Past(NamedTuple):
    """[replica, agent, episode, ...] each, and all zero on an agent's first step."""

    memory: tf.Tensor  # [..., memory_size]
    action: tf.Tensor  # its own last one
    reward: tf.Tensor  # the game's, since then


class Choice(NamedTuple):
    action: tf.Tensor  # [replica, agent, episode], or with continuous actions [..., dimension]
    logits: tf.Tensor  # [..., action], of the policy without ε
    memory: tf.Tensor | None = None  # None leaves it as it was


class Actor(ABC):
    """Acts and gives, from weights that it is handed. Noise of 0.5 throughout makes it greedy."""

    memory_size = 0
    """How many numbers each agent carries from step to step."""
    samples_gifts = False
    """Whether `give` needs `Steps.gift_noise`."""
    needs_income = False
    """Whether `give` reads `Steps.income`."""
    needs_results = False
    """Whether `pay` reads `Steps.results`."""
    pays_from_whole_state = False
    """Whether it reads `whole` there."""
    sees_whole_state = False
    """Whether `act` needs `View.whole`."""
    sees_all_rewards = False
    """Whether an agent reads the others' previous rewards as well as its own."""

    def begin(self, weights: Any, stream: Stream, episodes: int) -> Any:
        """The weights for one rollout, with anything drawn that is fixed for an episode."""
        return weights

    def compacted(self, weights: Any, view: View) -> View:
        """The view as the rollout keeps it. The actor must make the same of either form.

        An actor that is made of others leaves it whole, because their forms may differ.
        """
        return view

    @abstractmethod
    def act(
        self, weights: Any, view: View, past: Past, noise: tf.Tensor, epsilon: tf.Tensor
    ) -> Choice:
        """`view` leads with `[replica, agent, episode]`, and `epsilon` is `[replica]`.

        `noise` is uniform, `[replica, agent, episode, action]`.
        """

    def act_within(self, weights: Any, view: View, past: Past, noise: Any, epsilon: Any) -> Choice:
        """`act`, where the memory is as wide as some other actor needs."""
        own = past._replace(memory=past.memory[..., : self.memory_size])
        choice = self.act(weights, view, own, noise, epsilon)
        memory = own.memory if choice.memory is None else choice.memory
        return choice._replace(memory=tf.concat([memory, past.memory[..., self.memory_size :]], -1))

    def inherit_needs(self, *actors: "Actor") -> None:
        """For an actor made of others: have the rollout supply whatever any of them needs."""
        self.memory_size = max(actor.memory_size for actor in actors)
        self.samples_gifts = any(actor.samples_gifts for actor in actors)
        self.needs_income = any(actor.needs_income for actor in actors)
        self.needs_results = any(actor.needs_results for actor in actors)
        self.pays_from_whole_state = any(actor.pays_from_whole_state for actor in actors)
        self.sees_whole_state = any(actor.sees_whole_state for actor in actors)
        self.sees_all_rewards = any(actor.sees_all_rewards for actor in actors)

    def give(self, weights: Any, steps: Steps, spent: tf.Tensor) -> tf.Tensor:
        """Return `[replica, giver, recipient, episode, step]` incentives; by default none.

        This is pay that is known before the game's step, so a game can show it. `steps` is one
        step or whole episodes; `spent` is `[replica, giver, episode]`, what each has spent earlier
        in the episode, counting fines by their size.
        """
        replicas, agents, *rest = steps.acted.shape
        return tf.zeros([replicas, agents, agents, *rest], steps.acted.dtype)

    def pay(self, weights: Any, steps: Steps) -> tf.Tensor:
        """Return the incentives of whole episodes. Override it if they depend on the results."""
        return self.give(weights, steps, tf.zeros_like(steps.acted[..., 0]))

    def charge(self, weights: Any, steps: Steps, incentives: tf.Tensor) -> tf.Tensor:
        """Return what `incentives` take from `[replica, giver, episode, step]` rewards."""
        return tf.zeros_like(steps.acted)

    def transfers(self, weights: Any, steps: Steps, spent: Any = None) -> Transfers:
        """All the pay of whole episodes, or with `spent`, what is known of it before a step.

        An actor that is made of others overrides this, and none of the three above.
        """
        if spent is not None:
            return Transfers(self.give(weights, steps, spent), tf.zeros_like(steps.acted))
        incentives = self.pay(weights, steps)
        return Transfers(incentives, self.charge(weights, steps, incentives))

    def value(self, state: Any, view: View, past: Past) -> tf.Tensor | None:
        """V as `[replica, agent, episode]`, from a method's whole state, if it has a critic."""
        return None


class Delegate(Actor):
    """Plays as another actor does, with the same weights, until a subclass changes something."""

    def __init__(self, actor: Actor) -> None:
        self.actor = actor
        self.inherit_needs(actor)

    def begin(self, weights: Any, stream: Stream, episodes: int) -> Any:
        return self.actor.begin(weights, stream, episodes)

    def transfers(self, weights: Any, steps: Steps, spent: Any = None) -> Transfers:
        return self.actor.transfers(weights, steps, spent)
