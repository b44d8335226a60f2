"""Reading the `lio_wages` of lio 0.3.0, whose agents pay by learned wage rates and shares."""

from typing import Any, NamedTuple

import tensorflow as tf

from lio.alg.core.hyper import Hyper
from lio.alg.core.tensors import Weights, along
from lio.alg.core.trajectory import Steps, Trajectory
from lio.alg.lio_wages import LIOWages
from lio.alg.nets.models import default_model
from lio.alg.nets.network import Network
from lio.alg.wages.options import expected, on_actor, relative
from lio.alg.wages.shares import earnings_above
from lio.compat.checkpoints import Arrays

_UNPAID_TEMPERATURE = 0.1


class FormerState(NamedTuple):
    """The parts of a checkpoint by which the agents act and pay."""

    policy: Weights
    critic: Any
    impacts: dict[str, Weights]
    terms: dict[str, tf.Tensor]  # [replica, giver, recipient] logits
    standing: dict[str, tf.Tensor]  # [replica, agent]


class FormerWeights(NamedTuple):
    policy: Weights
    state: FormerState
    pays: tf.Tensor  # [replica]: 0 during the trial at the start, and then 1


class FormerWages(LIOWages):
    """It acts and pays, and cannot learn."""

    pays_by_memory = False
    dead_zone: float
    trial_iterations: float

    def __init__(self, settings: Any, spec: Any) -> None:
        super().__init__(settings, spec)
        self.shape = 2, spec.n_agents, self.options.features  # the first half is on game rewards
        widths, outputs = settings.policy_layers, 2 * spec.n_agents * self.options.features
        self.impacts = Network(
            "impact", lambda x: default_model(settings, x, widths, outputs), spec
        )

    def init(self, seed: tf.Tensor) -> Any:
        policy, critic, _ = self.learner.init(seed)
        zeros = tf.zeros([seed.shape[0], self.spec.n_agents, self.spec.n_agents])
        terms = dict.fromkeys(["shares", "rates"], zeros)
        standing = dict.fromkeys(["lowest", "game_noise"], zeros[..., 0])
        return FormerState(policy, critic, {"weights": self.impacts.init(seed)}, terms, standing)

    def weights(self, state: Any, hyper: Hyper) -> Any:
        pays = tf.cast(hyper.iteration, tf.float32) >= self.trial_iterations
        return FormerWeights(state.policy, state, tf.cast(pays, tf.float32))

    def diagnose(self, state: Any, played: Trajectory, hyper: Hyper) -> Any:
        return {}

    def without_shares(self, weights: Any) -> None:
        return None

    def pay(self, weights: Any, steps: Steps) -> tf.Tensor:
        played = steps.results
        outputs = self.impacts.over(weights.state.impacts["weights"], played)
        by_agent = tf.reshape(outputs, [*outputs.shape[:-1], *self.shape])[..., 0, :, :]
        impacts = self.options.table(tf.transpose(by_agent, [0, 4, 1, 2, 3, 5]), played)
        wages = expected(self.wages(weights, impacts, played), self.options.taken(played))
        return self.shares(weights, played) + wages

    def shares(self, weights: Any, played: Trajectory) -> tf.Tensor:
        allowed = self.reach.graph | tf.eye(self.spec.n_agents, dtype=tf.bool)
        parts = tf.nn.softmax(tf.where(allowed, weights.state.terms["shares"], tf.float32.min))
        earnings = earnings_above(weights.state.standing["lowest"], played)
        paid = parts[..., None, None] * earnings[:, :, None] * self.reach.linked(played.steps)
        return along(weights.pays, paid) * paid

    def wages(self, weights: Any, tables: Any, played: Trajectory) -> tf.Tensor:
        unpaid = self.options.softmax(on_actor(tables) / _UNPAID_TEMPERATURE, played)
        dead_zone = self.dead_zone * along(weights.state.standing["game_noise"], tables)
        rates = along(tf.sigmoid(weights.state.terms["rates"]), tables)
        rates *= along(weights.pays, tables) * self.reach.payable(played.steps)[..., None]
        return rates * tf.nn.relu(relative(tables, unpaid) - dead_zone)


def former_wages(kind: Any, arrays: Arrays) -> type:
    """Return a reader of this checkpoint, with the overrides of `kind`, which trained it."""
    own = (kind,) if isinstance(kind, type) and kind is not LIOWages else ()
    numbers = {key: float(arrays[f"numbers/{key}"][0]) for key in ("dead_zone", "trial_iterations")}
    return type("FormerWages", (*own, FormerWages), numbers | {"never_calls": {}})
