"""The step on η against finite differences of each giver's own loss, in float64."""

import numpy as np
import pytest
import tensorflow as tf

from lio.alg import LIO
from lio.alg.core.optimizers import SGD
from lio.alg.meta.cost import ChainRule
from lio.config.resolve import resolve
from tests.helpers import built, compiled, float64_iteration

PENALTY = {"alg__cost": "penalty", "alg__cost_weight": 0.3}
CHAIN = {"alg__cost": "chain_rule"}
MODELS = {"alg__recipient_model": "opponent_model"}
CRITIC = {"alg__learner": "actor_critic"}
PLUS = {"alg__centre_advantages": True, "alg__episodes_per_update": 2, "alg__funds": "earned"}
SMALL_GRID = {"env__max_steps": 4, "env__view_radius": 1}
BUSY = {"env__factory": "tests.outside.games:busy", "env__max_agents": 2, "env__max_steps": 6}
MIXED = {"env__factory": "tests.outside.games:Aiming", "env__max_steps": 2}
CASES = {
    "three agents": ("er_3_2", PENALTY),
    "five agents": ("er_5_3", PENALTY),
    "five agents, two givers": ("er_5_3", PENALTY | {"alg__givers": [1, 4]}),
    "l2 cost with a critic": ("er_3_2", PENALTY | CRITIC | {"alg__cost_norm": "l2"}),
    "chain rule with a critic": ("er_3_2", CHAIN | CRITIC),
    "opponent models": ("er_3_2", PENALTY | MODELS | {"alg__givers": [0, 2]}),
    "opponent models with everything": ("er_3_2", CHAIN | MODELS | CRITIC),
    "centred, paid from earnings": ("stag_hunt", PENALTY | PLUS),
    "unequal agents": ("er_asymmetric", PENALTY),
    "pixels with opponent models": ("cleanup_7x7", PENALTY | MODELS | SMALL_GRID),
    "shared weights": ("er_3_2", PENALTY | CRITIC | {"alg__policies": {"agent_[02]": "pair"}}),
    "recurrent opponent models": ("er_2_1", PENALTY | MODELS | CRITIC | {"alg__memory": "lstm"}),
    "agents that wait, join and leave": ("outside", PENALTY | BUSY | {"alg__memory": "gru"}),
    "continuous and discrete actions": ("outside", PENALTY | MODELS | MIXED),
}


class Reporting(LIO):
    def incentive_loss(self, log_probs, advantages, hyper):
        self.losses = super().incentive_loss(log_probs, advantages, hyper)
        return self.losses


class Edited(Reporting):
    """Its loss also uses the incentives directly, and not only through the recipients."""

    def give(self, weights, steps, spent):
        incentives = super().give(weights, steps, spent)
        self.generosity = tf.reduce_sum(incentives**2, axis=[2, 3, 4])[:, :, None]
        return incentives

    def incentive_loss(self, log_probs, advantages, hyper):
        self.losses = tf.tanh(super().incentive_loss(log_probs, advantages, hyper) / 50)
        self.losses += 0.01 * self.generosity
        return self.losses


class Swapped(Reporting):
    """Its cost scores other pairs than the one that its settings chose."""

    def __init__(self, settings, spec):
        super().__init__(settings, spec)
        self.cost = ChainRule(SGD(), np.ones(spec.n_agents, bool))


def check_against_finite_differences(kind, preset, settings, compile=lambda function: function):
    # With plain SGD at rate 1 the step is the gradient. The critic stays, as Â is held constant.
    plain = {"alg__incentive_optimizer": "sgd", "alg__lr_incentive": 1}
    if settings.get("alg__learner", resolve(preset).alg.learner) != "policy_gradient":
        plain["alg__lr_critic"] = 0
    game, method = built(preset, alg__lr_actor=0.02, **plain, **settings)
    method = kind(method.settings, game.spec)
    hyper, state, first, second = float64_iteration(game, method, episodes=2)

    @compile
    def losses_and_step(incentive):
        after, metrics = method.update(
            state._replace(incentive=incentive), first, lambda _: second, hyper
        )
        losses = tf.reduce_sum(method.losses[0] * method.cost.pairs.astype(float), axis=1)
        return losses + method.settings.cost_weight * metrics["incentive_cost"][0], after.incentive

    gradient = [
        a - b for a, b in zip(state.incentive, losses_and_step(state.incentive)[1], strict=True)
    ]
    rng, h = np.random.default_rng(0), 1e-7
    for giver, gives in enumerate(method.cost.pairs.any(axis=1)):
        if not gives:
            assert not any(np.any(g[0, giver]) for g in gradient)
            continue
        direction = [np.zeros(w.shape) for w in state.incentive]
        for part in direction:
            part[0, giver] = rng.normal(size=part.shape[2:])
        up, down = (
            losses_and_step(
                [w + sign * h * d for w, d in zip(state.incentive, direction, strict=True)]
            )[0]
            for sign in (1, -1)
        )
        slope = sum(np.sum(g * d) for g, d in zip(gradient, direction, strict=True))
        assert abs(slope) > 1e-3
        assert slope == pytest.approx((up - down)[giver].numpy() / (2 * h), rel=1e-5)


LONGER = ["agents that wait, join and leave", "recurrent opponent models"]


@pytest.mark.parametrize(
    "case", [pytest.param(c, marks=[pytest.mark.slow] * (c in LONGER)) for c in CASES]
)
def test_meta_gradient(case):
    check_against_finite_differences(Reporting, *CASES[case])


def test_an_edit_to_the_loss_takes_effect():
    check_against_finite_differences(Edited, *CASES["three agents"])


def test_the_other_parts_follow_a_swapped_one():
    check_against_finite_differences(Swapped, "er_3_2", PENALTY | {"alg__cost_weight": 0})


@pytest.mark.parametrize("cell", ["gru", pytest.param("lstm", marks=pytest.mark.slow)])
def test_compiled_through_a_recurrent_recipient(cell):
    fed = {"alg__sees_previous_action": True, "alg__sees_previous_reward": True}
    settings = PENALTY | fed | {"alg__memory": cell, "alg__memory_units": 8}
    check_against_finite_differences(Reporting, "er_3_2", settings, compiled)
