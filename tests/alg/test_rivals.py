import numpy as np
import pytest
import tensorflow as tf

from lio.alg.baselines.mate import tokens
from tests.helpers import assert_close, built, float64_iteration, hyper_for, play


@pytest.mark.parametrize(
    ("surplus", "acted", "expected"),
    [
        ([0, 3, 1], [1, 1, 1], [2, 2, 2]),  # all ask, and all agree
        ([1, -0.5, -1], [1, 1, 1], [1, 1, 1]),  # one asks, and the token contents the others
        ([1, -0.5, -2], [1, 1, 1], [-1, 1, 1]),  # the least answer counts
        ([1, 1, -2], [1, 1, 1], [0, 0, 1]),
        ([-1, -1, -1], [1, 1, 1], [0, 0, 0]),
        ([1, 1, -2], [1, 0, 0], [0, 0, 0]),  # nobody is there to ask
    ],
)
def test_mates_tokens_as_worked_by_hand(surplus, acted, expected):
    surplus, acted = (tf.reshape(tf.constant(x, "float32"), [1, 3, 1, 1]) for x in (surplus, acted))
    assert np.ravel(tokens(surplus, acted, 1.0)).tolist() == expected


def test_mate_is_actor_critic_on_rewards_with_tokens():
    (game, mate), (_, plain) = built("ipd/mate", alg__token=0.5), built("ipd/ac")
    plain = type(plain)(mate.settings, game.spec)
    state, hyper = mate.init(tf.constant([0])), hyper_for(mate.settings)
    state = state._replace(critic=state.critic._replace(value=[0 * w for w in state.critic.value]))
    played = play(game, mate, state.policy, episodes=4)
    # With V = 0 only a lone defector is content. It asks, and its victim, at −3, refuses.
    paid = played.reward + 0.5 * np.select(
        [played.reward == 0, played.reward == -3], [-1, 1]
    ).astype("f")
    ours, theirs = (
        mate.update(state, played, None, hyper),
        plain.update(state, played._replace(reward=paid), None, hyper),
    )
    assert np.any(paid != played.reward)
    tf.nest.map_structure(assert_close, ours[0], theirs[0])


@pytest.mark.parametrize("centred", [False, True])
def test_the_designer_climbs_the_collective_return_through_every_learner(centred):
    plain = {"alg__incentive_optimizer": "sgd", "alg__lr_incentive": 1, "alg__lr_cost": 0}
    plain["alg__centre_advantages"] = centred
    game, method = built("er_3_2/designer", alg__lr_actor=0.02, alg__gamma=1, **plain)
    hyper, state, first, second = float64_iteration(game, method, episodes=3)
    assert not np.any(first.incentives)
    collective = np.sum(second.reward, axis=1, keepdims=True)[..., ::-1].cumsum(-1)[..., ::-1]
    if centred:
        ended = second.acted[:, :1] == 0
        collective = collective - np.ma.array(collective, mask=ended).mean(2).filled(0)[:, :, None]

    def after(shift):
        moved = [w + shift * d for w, d in zip(state.incentive, direction, strict=True)]
        return method.update(state._replace(incentive=moved), first, lambda _: second, hyper)[0]

    rng = np.random.default_rng(0)
    direction = [rng.normal(size=w.shape) for w in state.incentive]
    up, down = (
        np.sum(method.policy.log_prob(after(h).policy, second) * collective) for h in (1e-7, -1e-7)
    )
    step = zip(after(0).incentive, state.incentive, direction, strict=True)
    assert sum(np.sum((a - b) * d) for a, b, d in step) == pytest.approx(
        (up - down) / 2e-7, rel=1e-5
    )
    assert method.diagnose(after(0), first, hyper)["designer_paid"].shape == (1, 3)
