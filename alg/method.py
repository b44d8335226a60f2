"""What a method is: an actor, and pure functions over its own state."""

from abc import abstractmethod
from collections.abc import Callable
from itertools import takewhile
from typing import Any, ClassVar

import tensorflow as tf

from lio.alg.core.actor import Actor
from lio.alg.core.hyper import Hyper
from lio.alg.core.trajectory import Trajectory
from lio.alg.meta.gradients import Passes
from lio.alg.settings import MethodSettings
from lio.env.game import Game, GameSpec
from lio.errors import InputError

Metrics = dict[str, tf.Tensor]  # each [replica], [replica, agent] or [replica, agent, agent]
Play = Callable[[Any], Trajectory]  # from weights, as `Method.weights` returns them


class Method(Actor):
    """A state is any nest of NamedTuples, lists and dicts of tensors that lead with `replica`."""

    Settings: ClassVar[type[MethodSettings]] = MethodSettings
    label: ClassVar[str]
    """Its name in figures and tables. Without one, it goes by its class's name."""
    passes: Passes | None = None
    """The shortcut to its givers' gradients, if it has one; see `GiverGradients`."""
    pays_by_rule: ClassVar[bool] = False
    """Whether its pay follows no gradient, so that `lio.alg.check` has none to check."""
    pays_by_memory: ClassVar[bool] = False
    """Whether, with `alg.memory`, a step's pay depends on the steps before it."""
    never_calls: ClassVar[dict[str, str]] = {}
    """Other methods' hooks, which a subclass may not define, each with the one to use instead."""

    @staticmethod
    def wrap(game: Game, settings: Any) -> Game:
        """The game as this method's learners meet it. The method is built for its spec."""
        return game

    def __init__(self, settings: MethodSettings, spec: GameSpec) -> None:
        self.settings, self.spec = settings.for_game(spec.max_steps), spec
        for kind in takewhile(lambda x: "never_calls" not in vars(x), type(self).__mro__):
            for hook in vars(kind).keys() & self.never_calls.keys():
                raise InputError(
                    f"{kind.__name__} overrides `{hook}`, which would have no effect on this "
                    f"method's pay; override `{self.never_calls[hook]}` instead"
                )

    @property
    def core(self) -> Any:
        """The method itself, inside any wrappers."""
        return self

    @abstractmethod
    def init(self, seed: tf.Tensor) -> Any:
        """The first state, from `[replica]` seeds."""

    @abstractmethod
    def weights(self, state: Any, hyper: Hyper) -> Any:
        """The tensors that `act`, `give` and `pay` need."""

    @abstractmethod
    def update(
        self, state: Any, first: Trajectory, play: Play, hyper: Hyper
    ) -> tuple[Any, Metrics]:
        """Learn from `first`, which `weights(state)` played. Call `play` for more episodes.

        Each metric becomes a column of metrics.csv, averaged between evaluations.
        """

    def diagnose(self, state: Any, played: Trajectory, hyper: Hyper) -> Metrics:
        """More columns, from the state and a batch of an evaluation's episodes."""
        return {}

    def after_evaluation(self, state: Any, collective_return: tf.Tensor) -> Any:
        """Return the next state, given an evaluation's `[replica]` collective return."""
        return state

    def taken_over(self, fresh: Any, saved: Any) -> Any:
        """Return the `fresh` state, with what an agent brings along from a `saved` one.

        Those tensors must be `[replica, agent, ...]`. Its optimisers start afresh.
        """
        if not hasattr(fresh, "policy"):
            raise InputError("to go on learning in alg.seats, a method must define `taken_over`")
        return fresh._replace(policy=saved.policy)

    def without_shares(self, weights: Any) -> Any:
        """Return weights that pay only the wages, if its pay is made of wages and shares."""
        return None

    def models(self, state: Any, agent: int) -> dict[str, Any]:
        """An agent's `policy` and `incentive` as Keras models, from a state of one replica."""
        return {}
