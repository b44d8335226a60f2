"""What a game is: three pure functions over a batch of independent episodes.

Every tensor's leading axis is `batch`; per-agent tensors are `[batch, agent, ...]`. A game need
not count steps or handle ended episodes: the rollout enforces the time limit and freezes them.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

Means = Mapping[str, tf.Tensor]  # an evaluation's columns


@dataclass(frozen=True, kw_only=True)
class GameSpec:
    """A game's fixed sizes. Where agents differ, tensors are zero-padded to the largest."""

    observation_shapes: Sequence[tuple[int, ...]]
    """Each agent's true shape: `(features,)` or `(rows, columns, channels)`."""
    n_actions: Sequence[int]
    """Each agent's number of actions, or of dimensions if they are continuous."""
    max_steps: int
    continuous: Sequence[bool] = ()
    """Whose actions are continuous. If anyone's are, every action is a float32 vector: z, of which
    the game takes tanh, or else a one-hot choice."""
    agent_names: Sequence[str] = ()
    """For `alg.policies`; by default agent_0, agent_1, ..."""
    n_seen_actions: int | None = None
    """How many values `Game.seen_action` takes, if givers see less than the whole action."""
    reset_noise: int = 0
    """How many uniform numbers `reset` needs per episode."""
    step_noise: int = 0
    """How many uniform numbers `step` needs per episode."""
    observes_incentives: bool = False
    """Whether `step` reads its `incentives`. If not, they are computed once, after the episode."""
    action_names: Sequence[str] | Mapping[str, Sequence[str]] = ()
    """For pictures and reports: one list for all the agents, or lists by the agents' names."""
    observation_names: Sequence[str] | Mapping[str, Sequence[str]] = ()
    """For reports, in the same form: a name for each number of an observation."""
    probes: Sequence[str] = ()
    """The entries of `View.scripts` that evaluations seat beside each giver."""
    palette: np.ndarray | None = None
    """`[colour, RGB]`, if observations are pictures in only these colours and the floor's."""
    payoffs: np.ndarray | None = None
    """A repeated matrix game's table, for methods that compute exact values."""
    optimum: float | None = None
    """The best collective return, if known."""
    success_above: float | None = None
    """The collective return above which a seed succeeds."""
    on_host: bool = False
    """Whether `reset` and `step` call Python, so that XLA can compile only what is between them."""
    own_terms: bool = False
    """Whether the game has a `layout`, which turns its own observations and actions into arrays."""
    agent_order: Sequence[str] = ()
    """For a game with its own terms: the `env.agent_order` that repeats this seating."""
    whole_shape: tuple[int, ...] | None = None
    """If set, every view has `whole`, and trajectories keep it."""

    @property
    def n_agents(self) -> int:
        return len(self.n_actions)

    @property
    def observation_shape(self) -> tuple[int, ...]:
        return tuple(max(sizes) for sizes in zip(*self.observation_shapes, strict=True))

    @property
    def seen_sizes(self) -> list[int]:
        return [self.n_seen_actions or n for n in self.n_actions]

    def actions_of(self, agent: int) -> list[str]:
        """Name an agent's actions, or the dimensions of a continuous one, by default by number."""
        named = self.action_names
        own = named.get(self.names[agent], ()) if isinstance(named, Mapping) else named
        return [*own, *map(str, range(len(own), self.n_actions[agent]))][: self.n_actions[agent]]

    def features_of(self, agent: int) -> list[str]:
        """Name each number of an agent's padded observation, by default by its place."""
        named = self.observation_names
        own = named.get(self.names[agent], ()) if isinstance(named, Mapping) else named
        places = [f"observation{list(index)}" for index in np.ndindex(self.observation_shape)]
        fits = len(self.observation_shape) == 1 and len(own) <= len(places)
        return [*map(str, own), *places[len(own) :]] if fits else places

    @property
    def all_actions(self) -> list[str]:
        """Name each action for all the agents at once, as in "light/sail"."""
        each = zip_longest(*map(self.actions_of, range(self.n_agents)))
        return ["/".join(filter(None, dict.fromkeys(names))) for names in each]

    @property
    def names(self) -> list[str]:
        return list(self.agent_names or (f"agent_{index}" for index in range(self.n_agents)))


class Turn(NamedTuple):
    """[batch, agent] each, bool. A seat stands empty for a step before another agent takes it."""

    present: tf.Tensor
    acts: tf.Tensor


class Painting(NamedTuple):
    """A picture's colours by number, which saves matching each pixel against `spec.palette`."""

    picture: tf.Tensor
    numbers: tf.Tensor
    """[batch, agent, row, column], int32: a colour of the palette counted from 1, or 0."""


class View(NamedTuple):
    observation: tf.Tensor
    """[batch, agent, *observation_shape], float32."""
    legal: Any = None
    """[batch, agent, action], bool. None allows each agent all of its own actions."""
    scripts: Mapping[str, tf.Tensor] = {}
    """[batch, agent, action] each: the chance that a scripted player would take each action."""
    whole: Any = ()
    """Filled in by the rollout, for an actor that asks: `whole_state`, with an agent axis of 1."""
    turn: Any = ()
    """A `Turn`, unless every agent acts at every step."""
    painting: Any = ()
    """A grid game's `Painting`. It counts only while its picture is still the observation."""


class Report(NamedTuple):
    """What the real agents did and got, which is what evaluations measure."""

    action: tf.Tensor
    reward: tf.Tensor


class Outcome(NamedTuple):
    reward: tf.Tensor
    """[batch, agent], float32, without incentives."""
    terminated: tf.Tensor
    """[batch], bool: a true end, which the time limit is not."""
    counts: Mapping[str, tf.Tensor] = {}
    """[batch, agent] each. Summed over an episode, they become the columns `NAME_0`, ...
    One that is [batch, agent, agent] becomes `NAME_0_0`, `NAME_0_1`, ..."""
    conditions: Mapping[str, tf.Tensor] = {}
    """[batch, agent] each, bool. Incentives received while one holds become
    `received_NAME_0`, ..."""
    report: Report | None = None
    """Set by wrappers, which may change the agents or their actions."""
    truncated: Any = None
    """[batch], bool: the episode stops here, as at the time limit."""
    finished: Any = None
    """[batch, agent], bool: a true end for this agent alone."""
    action: Any = None
    """The actions as really taken, if the game may override them."""
    neighbours: Any = None
    """[batch, agent, other], bool: each agent's neighbours at this step. None means everyone."""
    faults: Any = None
    """[batch, agent, kind], bool, for `Game.name_faults`: compiled code cannot raise or warn."""


class Board(NamedTuple):
    """A picture of one episode's state."""

    cells: np.ndarray  # [row, column, RGB], uint8
    agents: np.ndarray  # [agent, (row, column)]
    facing: np.ndarray | None = None  # [agent, (row, column)], unit steps


class Game(ABC):
    """Subclass this, set `spec`, and keep all state in the NamedTuple that `reset` returns."""

    spec: GameSpec

    @abstractmethod
    def reset(self, noise: tf.Tensor) -> Any:
        """Return first states. `noise` is [batch, reset_noise], uniform in (0, 1)."""

    @abstractmethod
    def observe(self, state: Any) -> View: ...

    @abstractmethod
    def step(
        self, state: Any, action: tf.Tensor, incentives: tf.Tensor, noise: tf.Tensor
    ) -> tuple[Any, Outcome]:
        """Advance one step.

        `action` is [batch, agent], int32; `incentives` is [batch, giver, recipient], all zero
        unless `spec.observes_incentives`; `noise` is [batch, step_noise], uniform in (0, 1).
        """

    def seen_action(self, action: tf.Tensor) -> tf.Tensor:
        """What givers see of each action; [batch, agent] in and out."""
        return action

    def whole_state(self, state: Any) -> tf.Tensor:
        """[batch, ...]: what a centralised learner sees. By default, all observations joined."""
        return tf.concat(tf.unstack(self.observe(state).observation, axis=1), axis=-1)

    def example_state(self) -> Any:
        """A state with a batch of one, for its layout."""
        return self.reset(tf.fill([1, self.spec.reset_noise], 0.5))

    def whole_shape(self) -> tuple[int, ...]:
        return tuple(self.whole_state(self.example_state()).shape[1:])

    def run(self, program: Callable[[], Any]) -> Any:
        """Call a compiled program that plays this game. A game on the host serves it meanwhile."""
        return program()

    def warn_if_unrepeatable(self) -> None:  # noqa: B027
        """Called before training. A tensor game takes its noise from us, and always repeats."""

    def name_faults(self, faults: np.ndarray) -> None:  # noqa: B027
        """Raise or warn of the `[agent, kind]` faults that training has met since the last call."""

    def close(self) -> None:  # noqa: B027
        """Let go of any processes, until the next episode."""

    def summarize(self, counts: Mapping[str, tf.Tensor]) -> dict[str, tf.Tensor]:
        """Further `[batch]` figures of whole episodes, from `[batch, agent, step]` counts."""
        return {}

    def summarize_means(self, means: Means) -> dict[str, tf.Tensor]:
        """Further `[replica]` figures of an evaluation, such as ratios, from its other columns.

        Each of `means` is `[replica]` or `[replica, agent]`. A column of the same name is replaced.
        """
        return {}

    def board(self, state: Any) -> Board | None:
        """Picture the batch's first episode. With None, pictures show the actions as a table."""
        return None


def legal_actions(spec: GameSpec, view: View) -> tf.Tensor:
    """[batch, agent, action]: the view's mask, less the actions that are only padding."""
    own = np.arange(max(spec.n_actions)) < np.array(spec.n_actions)[:, None]
    legal = tf.constant(np.tile(own, (tf.nest.flatten(view.observation)[0].shape[0], 1, 1)))
    return legal if view.legal is None else legal & view.legal


def others(n_agents: int) -> np.ndarray:
    """[agent, other]: for each agent, everyone else in agent order."""
    return np.nonzero(~np.eye(n_agents, dtype=bool))[1].reshape(n_agents, n_agents - 1)


def near(optimum: float, worst: float = 0.0) -> float | None:
    """Return the success threshold, 5% of the way down from the optimum, if there is a way down."""
    return optimum - 0.05 * (optimum - worst) if optimum > worst else None


def per_step(means: Means, count: str) -> tf.Tensor:
    """Return all the agents' `[replica]` total of a count, divided by the steps played."""
    return tf.reduce_sum(means[count], axis=1) / means["episode_length"]
