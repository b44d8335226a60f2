"""What a rollout returns."""

from typing import Any, NamedTuple

import tensorflow as tf

from lio.alg.core.tensors import along, tree_map
from lio.alg.core.turns import Lockstep, Turns


class Trajectory(NamedTuple):
    """Whole episodes, padded to the time limit. Axes are [replica, agent, episode, step, ...]."""

    observations: tf.Tensor
    """One longer than the rest along `step`: it includes what follows the last step."""
    legal: tf.Tensor
    """[..., action], bool."""
    action: tf.Tensor
    """As really taken. In a game with continuous actions, [..., dimension]."""
    seen_action: tf.Tensor
    reward: tf.Tensor
    """The game's own, at the step when it came; zero in the padding."""
    acted: tf.Tensor
    """1 where the agent acted, 0 where it waited or was away, and in the padding."""
    terminated: tf.Tensor
    """1 on the step that truly ended the episode for the agent."""
    incentives: tf.Tensor
    """As in `Transfers`, and in the units of `reward`. Those of a rollout carry no gradient."""
    counts: dict[str, tf.Tensor]
    conditions: dict[str, tf.Tensor]
    gift_noise: Any = ()
    """[..., recipient], uniform, for an actor that samples its gifts."""
    report: Any = ()
    """A wrapped game's `Report`; read it through `real`."""
    turns: Turns | Lockstep = Lockstep()
    """Which steps belong to which of an agent's decisions."""
    previous: Any = ()
    """For an actor with memory, each observation's `Past`, without the memory itself."""
    whole: Any = ()
    """If it is kept, the whole state beside each observation, for an agent axis of 1."""
    last_legal: Any = ()
    """[replica, agent, episode, action]: `legal` for the last of `observations`."""
    income: Any = ()
    """The game's reward at the step before, whatever is later done to `reward`."""
    gift_draws: Any = ()
    """In the shape of `incentives`: what an actor that samples its gifts drew, if it keeps that."""
    neighbours: Any = ()
    """[..., other], 1 or 0, if the game reports each agent's neighbours."""
    charges: Any = ()
    """As in `Transfers`."""
    first_step: Any = ()
    """[replica, agent, episode]: where the steps begin, if they are only a piece of an episode."""
    unit: Any = ()
    """In the shape of `reward`, if that has been normalised: the size of 1 before it was."""
    faults: Any = ()
    """[..., kind], 1 or 0, if the game reports any."""

    @property
    def observation(self) -> tf.Tensor:
        """What each action was chosen from."""
        return tree_map(lambda x: x[:, :, :, :-1], self.observations)

    @property
    def units(self) -> tf.Tensor:
        return self.unit if tf.is_tensor(self.unit) else tf.ones_like(self.reward)

    @property
    def payoffs(self) -> tf.Tensor:
        """The game's reward, plus the incentives received, less the charges."""
        return self.reward + received(self.incentives) - self.charges

    @property
    def steps(self) -> "Steps":
        results = self._replace(incentives=(), charges=(), counts={}, conditions={}, report=())
        seen = self.observation, self.action, self.seen_action
        more = self.gift_noise, self.turns.present, self.income, results, self.neighbours
        return Steps(*seen, self.acted, *more)

    @property
    def real(self) -> "Trajectory":
        """With the actions, rewards and pay of the game's own agents, whatever wraps the game."""
        if not self.report:
            return self
        action, reward = self.report
        return self._replace(
            action=tf.cast(action, self.action.dtype),
            reward=reward,
            incentives=self.incentives + tf.zeros_like(reward[:, None] + reward[:, :, None]),
            charges=self.charges + tf.zeros_like(reward),
        )

    def with_pay(self, transfers: "Transfers") -> "Trajectory":
        return self._replace(incentives=transfers.incentives, charges=transfers.charges)


class Transfers(NamedTuple):
    """The one form of pay, for every method."""

    incentives: tf.Tensor
    """[replica, giver, recipient, episode, step]: what the recipient gets; below 0, a fine.
    Nobody pays itself, so the diagonal holds what a giver outside the game pays."""
    charges: tf.Tensor
    """[replica, giver, episode, step]: what those incentives take from the giver's own reward."""


class Steps(NamedTuple):
    """What givers know of consecutive steps. Axes are [replica, agent, episode, step, ...]."""

    observation: tf.Tensor
    action: tf.Tensor  # a giver should read only its own
    seen_action: tf.Tensor  # −1, or zeros, of an agent that waits
    acted: tf.Tensor
    gift_noise: Any = ()
    present: Any = ()  # 1 or 0, unless every agent acts at every step
    income: Any = ()  # the game's reward at the step before; a giver should read only its own
    results: Any = ()  # their `Trajectory`, without pay, unless the game has yet to take them
    neighbours: Any = ()  # as in a `Trajectory`, and likewise known only after the step


def unless_waiting(seen_action: tf.Tensor, acted: tf.Tensor) -> tf.Tensor:
    """What others see of an action: one whose features are all zero, where `acted` is 0."""
    nothing = 0.0 if seen_action.dtype.is_floating else -1
    return tf.where(along(acted > 0, seen_action), seen_action, nothing)


def received(incentives: tf.Tensor) -> tf.Tensor:
    """[replica, giver, recipient, ...] → [replica, recipient, ...]"""
    return tf.reduce_sum(incentives, axis=1)


def given(incentives: tf.Tensor) -> tf.Tensor:
    """Sum the sizes of pay and fines: [replica, giver, recipient, ...] → [replica, giver, ...]"""
    # Pay may start at 0, where `tf.abs` has no gradient.
    return tf.reduce_sum(tf.where(incentives < 0, -incentives, incentives), axis=2)


def action_features(action: tf.Tensor, n_actions: int, dtype: tf.DType) -> tf.Tensor:
    """An action as a network reads it, `[..., n_actions]`: one-hot, or a vector's tanh."""
    return (
        tf.tanh(action) if action.dtype.is_floating else tf.one_hot(action, n_actions, dtype=dtype)
    )


def present(steps: Steps) -> tf.Tensor:
    """Return 1 where an agent is in the game, as `[replica, agent, episode, step]`."""
    return steps.present if tf.is_tensor(steps.present) else steps.acted
