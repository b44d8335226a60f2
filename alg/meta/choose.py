"""The parts of LIO, as its settings pick them."""

import warnings
from typing import Any

import numpy as np

from lio.alg.core.optimizers import SGD, Adam
from lio.alg.meta import cost as costs
from lio.alg.meta import gradients, schedules
from lio.alg.meta.funds import Earned, Funds
from lio.alg.meta.recipients import OpponentModels, TrueWeights
from lio.alg.meta.settings import LIOSettings
from lio.env.game import GameSpec
from lio.errors import InputError


def funds(settings: LIOSettings, spec: GameSpec | None = None) -> Funds:
    if settings.funds == "earned" and spec and spec.payoffs is not None and spec.payoffs.max() <= 0:
        message = "this game has no positive rewards, so with alg.funds=earned nobody can ever pay"
        warnings.warn(message, stacklevel=2)
    return Earned() if settings.funds == "earned" else Funds()


def cost(settings: LIOSettings, givers: np.ndarray) -> costs.Cost:
    optimizer = Adam() if settings.incentive_optimizer == "adam" else SGD()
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


def recipient_model(method: Any, pairs: np.ndarray) -> TrueWeights:
    if method.settings.recipient_model == "opponent_model" and pairs.any():
        paid_or_self = method.incentive.reach.graph | np.eye(len(pairs), dtype=bool)
        return OpponentModels(
            method.policy, method.advantage, pairs & paid_or_self, method.make_learner
        )
    return TrueWeights(method.policy)


def passes(settings: LIOSettings, recipients: TrueWeights, pairs: np.ndarray) -> gradients.Passes:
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
