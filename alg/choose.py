"""The one place where settings pick parts."""

import warnings
from collections.abc import Callable

import numpy as np

from lio.alg.core.optimizers import SGD, Adam, Optimizer
from lio.alg.giving import cost as costs
from lio.alg.giving import gradients, schedules
from lio.alg.giving.funds import Earned, Funds
from lio.alg.giving.reach import Reach
from lio.alg.giving.recipients import OpponentModels, RecipientModel, TrueWeights
from lio.alg.giving.settings import GraphSettings, PaySettings
from lio.alg.learners.advantage import Advantage, Centred
from lio.alg.learners.categorical import Categorical
from lio.alg.learners.learner import Learner
from lio.alg.learners.parts import ActorCriticParts, MonteCarloParts, Parts, PPOParts
from lio.alg.learners.policy import Policy
from lio.alg.learners.settings import LearnerSettings
from lio.alg.learners.shared.parts import SharedParts
from lio.alg.lio_settings import LIOSettings
from lio.alg.nets.network import Build, Net, Network
from lio.alg.nets.recurrent import Recurrent
from lio.alg.nets.shared import Shared, policy_numbers
from lio.alg.settings import MethodSettings, NetworkSettings
from lio.env.game import GameSpec
from lio.errors import InputError

_PARTS = {
    "shared": SharedParts,
    "policy_gradient": Parts,
    "actor_critic": ActorCriticParts,
    "ppo": PPOParts,
    "monte_carlo": MonteCarloParts,
}


def parts(settings: MethodSettings, spec: GameSpec) -> Parts:
    """Those of `alg.learner`. A method without that key gets the plain normalisers."""
    return _PARTS[getattr(settings, "learner", "policy_gradient")](settings, spec)


def network(settings: NetworkSettings, name: str, model: Build, spec: GameSpec) -> Net:
    """A policy's or a critic's network: behind a memory, and shared, as the settings say."""
    net: Net = (
        Recurrent(name, model, spec, settings) if settings.memory else Network(name, model, spec)
    )
    return Shared(net, policy_numbers(settings.policies, spec)) if settings.policies else net


def policy(settings: LearnerSettings, policy_model: Build, spec: GameSpec) -> Policy:
    net = network(settings, "policy", policy_model, spec)
    if not any(spec.continuous):
        return Policy(net, Categorical())
    from lio.alg.learners.gaussian import (
        SquashedGaussian,  # TensorFlow Probability is slow to import
    )

    return Policy(net, SquashedGaussian(spec.continuous))


def centred(settings: LearnerSettings, advantage: Advantage) -> Advantage:
    wanted = isinstance(settings, LIOSettings) and settings.centre_advantages
    return Centred(advantage) if wanted and not isinstance(advantage, Centred) else advantage


def funds(settings: LIOSettings, spec: GameSpec | None = None) -> Funds:
    if settings.funds == "earned" and spec and spec.payoffs is not None and spec.payoffs.max() <= 0:
        message = "this game has no positive rewards, so with alg.funds=earned nobody can ever pay"
        warnings.warn(message, stacklevel=2)
    return Earned() if settings.funds == "earned" else Funds()


def reach(settings: GraphSettings, spec: GameSpec) -> Reach:
    return Reach(settings.graph(spec.n_agents), settings.neighbours_only)


def givers(settings: PaySettings, spec: GameSpec) -> np.ndarray:
    """[agent], bool: who may pay anyone."""
    return np.asarray(settings.graph(spec.n_agents).any(axis=1))


def cost(settings: LIOSettings, givers: np.ndarray) -> costs.Cost:
    optimizer: Optimizer = Adam() if settings.incentive_optimizer == "adam" else SGD()
    if settings.cost == "penalty":
        return costs.Penalty(optimizer, givers, _schedule(settings))
    kind = {"separate": costs.Separate, "chain_rule": costs.ChainRule}[settings.cost]
    return kind(optimizer, givers)


def cost_norm(settings: LIOSettings) -> costs.Norm:
    return {"l1": costs.l1, "l2": costs.l2}[settings.cost_norm]


def _schedule(settings: LIOSettings) -> schedules.Schedule:
    if settings.cost_schedule == "constant":
        return schedules.Schedule()
    if settings.cost_schedule_moves is None:  # a run fills it in; a method built by hand cannot
        raise InputError(
            f"alg.cost_schedule={settings.cost_schedule} needs alg.cost_schedule_moves"
        )
    kind = schedules.Linear if settings.cost_schedule == "linear" else schedules.Adaptive
    return kind(settings.cost_schedule_moves)


def recipient_model(
    settings: LIOSettings,
    policy: Policy,
    advantage: Advantage,
    pairs: np.ndarray,
    make_learner: Callable[[Policy, Advantage], Learner] = Learner,
) -> RecipientModel:
    if settings.recipient_model == "opponent_model" and pairs.any():
        paid_or_self = settings.graph(len(pairs)) | np.eye(len(pairs), dtype=bool)
        return OpponentModels(policy, advantage, pairs & paid_or_self, make_learner)
    return TrueWeights(policy)


def passes(
    settings: LIOSettings, recipients: RecipientModel, pairs: np.ndarray
) -> gradients.Passes:
    """The fewest backward passes that keep the givers' gradients apart, for the published loss."""
    if not pairs.any():
        return gradients.all_at_once(pairs)
    if pairs.diagonal().any():  # a gift also changes its giver's own learning
        return gradients.per_giver(pairs)
    if isinstance(recipients, OpponentModels):
        return gradients.all_at_once(pairs)
    if settings.policies:  # a gift changes everyone who shares its recipient's weights
        return gradients.per_giver(pairs)
    return min(gradients.per_offset(pairs), gradients.per_giver(pairs), key=lambda p: len(p.scored))
