import numpy as np
import pytest
import tensorflow as tf

import lio
from lio.alg.baselines.adalign import aligned, discounted_earlier, mean_of_earlier
from lio.alg.baselines.drive import mean_so_far
from lio.alg.baselines.lase import gratitude
from lio.alg.baselines.mate import MATE, acknowledged
from lio.alg.core.hyper import Hyper, with_numbers
from lio.alg.core.tensors import masked_mean
from lio.config.resolve import resolve
from lio.training.replicas import Replicas
from tests.helpers import (
    assert_close,
    built,
    compiled,
    episode,
    float64_iteration,
    fresh_weights,
    hyper_for,
    play,
)

EVERYONE = 1 - np.eye(3)
CHAIN = [[0, 1, 0], [1, 0, 1], [1, 1, 0]]  # agent 2 has agent 0 as a neighbour, but not the reverse


def by_agent(*steps):
    """`[1, agent, 1, step]`, from each step's numbers."""
    return tf.constant(np.transpose(steps)[None, :, None], tf.float32)


def three_agents(name, rewards, neighbours=None, **settings):
    """A method, its `hyper`, and an episode with `[step, agent]` rewards."""
    _, method = built(f"er_3_2/{name}", **{"alg__learner": "ppo"} | settings)
    steps, size = len(rewards), method.spec.observation_shape
    played = episode(np.zeros((steps + 1, 3, *size)), np.zeros((steps, 3)), rewards, 3)
    if neighbours is not None:
        each = tf.constant(neighbours, tf.float32)[None, :, None, None]
        played = played._replace(neighbours=tf.repeat(each, steps, axis=3))
    return method, hyper_for(method.settings), played


def exchanged(method, hyper, played, surplus):
    """What the messages add to each reward, if the critics see these surpluses."""
    method.surplus = lambda *_: by_agent(*surplus)
    return paid(method, hyper, played).payoffs - played.reward


def paid(method, hyper, played, state=None):
    weights = method.weights(state or method.init(tf.constant([0])), hyper)
    return played.with_pay(method.transfers(weights, played.steps))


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
    method, hyper, played = three_agents("mate", [[0, 0, 0]])
    added = exchanged(method, hyper, played._replace(acted=by_agent(acted)), [surplus])
    assert np.ravel(added).tolist() == expected


def test_mate_is_actor_critic_on_rewards_with_tokens():
    game, mate = built("ipd/mate", alg__token=0.5, alg__learner="actor_critic")
    _, plain = built("ipd/ac")
    plain = type(plain)(mate.settings, game.spec)
    state, hyper = mate.init(tf.constant([0])), hyper_for(mate.settings)
    state = state._replace(critic=state.critic._replace(value=[0 * w for w in state.critic.value]))
    played = play(game, mate, mate.weights(state, hyper), episodes=4)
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


@pytest.mark.parametrize(("may_pay", "expected"), [("neighbours", [1, 1, 0]), (None, [-1, 1, 1])])
def test_mates_messages_need_neighbours_both_ways(may_pay, expected):
    case = three_agents("mate", [[0, 0, 0]], CHAIN, alg__may_pay=may_pay, alg__token=1)
    assert_close(exchanged(*case, [[1, -0.5, -2]]), by_agent(expected))


@pytest.mark.parametrize(
    ("neighbours", "expected"),
    [
        # On the second step the means so far are 2, 1 and −1, and agents 0 and 1 ask with 3 and 0.
        # Agent 0 is answered −2 and −4, and agent 1 is answered 2 and −1.
        (EVERYONE, [-4 - 2, -1 + 2, 0 + 4]),
        (CHAIN, [-2 - 2, -1 + 2, 0 + 1]),
    ],
)
def test_drive_as_worked_by_hand(neighbours, expected):
    case = three_agents("drive", [[1, 2, 0], [3, 0, -2]], neighbours)
    assert_close(exchanged(*case, [[-1, -1, -1], [0, 1, -1]]), by_agent([0, 0, 0], expected))


def test_settings_that_would_do_nothing_are_named():
    with pytest.warns(UserWarning, match="no message is sent"):
        built("coin_2/mate", alg__may_pay={0: [1]})
    with pytest.raises(lio.InputError, match=r"alg\.token; it belongs to other methods: mate$"):
        built("coin_2/drive", alg__token=2)


def test_drives_mean_runs_on_through_the_episodes():
    rewards, acted = tf.constant([[1.0, 3, 0], [5, 7, 4]]), tf.constant([[1.0, 1, 0], [1, 1, 1]])
    assert_close(mean_so_far(rewards, acted), [[1, 2, 2], [3, 4, 4]])


@pytest.mark.parametrize(
    ("token", "surplus", "expected"),
    [
        ([0.5, 0.2, 0.1], [1, 1, -0.3], [0.2 + 0.1, 0.5 + 0.1, 0.5]),  # the largest token counts
        ([0.5, 0.2, 0.1], [1, 1, -0.6], [0.2 - 1, 0.5 - 1, 0.5]),  # a refusal is always −1
        ([0.5, 0.0, 0.1], [1, 1, -0.3], [0.1, 0.5, 0.5]),  # agent 1 neither asks nor answers
    ],
)
def test_drives_tokens_as_worked_by_hand(token, surplus, expected):
    asks = (EVERYONE * (np.array(surplus) >= 0)[:, None] > 0)[None, :, :, None, None]
    incentives = acknowledged(by_agent(surplus), tf.constant(asks), by_agent(token), -1)
    assert_close(np.sum(incentives, axis=1), by_agent(expected))


def test_drives_token_becomes_the_usual_size_of_a_reward():
    alone = [[0, 1, 0], [1, 0, 0], [0, 0, 0]]
    rewards, named = [[1, 0, 5], [-3, 2, 5]], {"alg__name": "drive_tokens"}
    method, hyper, played = three_agents("drive", rewards, alone, **named)
    state = method.init(tf.constant([0]))
    assert 0 < np.min(state.token) < np.max(state.token) < 1
    assert_close(method.update(state, played, None, hyper)[0].token, [[(1 + 2) / 2, 1 / 2, 0]])


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, [2 + 0, 1 + 0.5, -1 + 1.5]),  # s = 1/2, and the others' means are 0, 1 and 3
        ({"alg__self_interest": 0}, [0, 1, 3]),
        ({"alg__may_pay": "neighbours"}, [3 + 0.5 - 0.5, 1 + 1 - 0.5, -1 + 0.5]),
    ],
)
def test_reward_exchange_as_worked_by_hand(settings, expected):
    method, hyper, played = three_agents("exchange", [[4, 2, -2]], CHAIN, **settings)
    assert_close(method.rewards(paid(method, hyper, played), hyper), by_agent(expected))


def test_a_sweep_can_vary_the_share_that_exchange_keeps():
    method, hyper, played = three_agents("exchange", [[4, 2, -2]], alg__self_interest=1)
    config = resolve("er_3_2/exchange", {"alg.self_interest": 1})
    method.settings = Replicas(config, [{"self_interest": 0}]).guarded(config).alg
    varied = with_numbers(hyper, self_interest=tf.zeros([1]))
    assert_close(paid(method, varied, played).payoffs, by_agent([0, 1, 3]))


def test_svo_as_worked_by_hand():
    method, hyper, played = three_agents("svo", [[0, 0, -0.0], [1, 2, 0], [-1, -1, -1]])
    angles = by_agent([0, 0, 0], [np.pi / 4, np.arctan(1 / 4), np.pi / 2], [5 * np.pi / 4] * 3)
    assert_close(method.rewards(played, hyper), played.reward - 0.5 * np.abs(np.pi / 2 - angles))


def test_advantage_alignment_as_worked_by_hand():
    advantages = by_agent([1, 2, -1], [3, 0, 1], [1, 1, 2])
    linked = tf.constant(EVERYONE, tf.float32)[None, :, :, None, None]
    expected = [1, 2, -1], [3 + 0.5 * 1, 0.5 * 2 * 4, 1 - 0.5 * 3], [1 + 3, 1 + 0.5 * 3, 2 + 0]
    acted, hyper = tf.ones_like(advantages), Hyper({"gamma": tf.constant([0.5])}, None)
    past = mean_of_earlier(advantages, acted, hyper)
    assert_close(aligned(advantages, 0.5 * past, linked), by_agent(*expected))
    by_paper = by_agent([0, 0, 0], [1 / 4, 2 / 4, -1 / 4], [1 / 8 + 3 / 4, 2 / 8, -1 / 8 + 1 / 4])
    assert_close(discounted_earlier(advantages, acted, hyper), by_paper)


def test_advantage_alignment_standardises_all_agents_together():
    settings = {"alg__learner": "policy_gradient", "alg__gamma": 0}
    method, hyper, played = three_agents("adalign", [[1, 2, 6]], **settings)
    advantages = method.advantages(method.init(tf.constant([0])), played, played.reward, hyper)
    assert_close(advantages, by_agent([-2, -1, 3]) / np.sqrt(14 / 3))


@pytest.mark.parametrize(
    ("values", "action", "legal", "expected"),
    [
        ([1, 5, 3], 1, [1, 1, 1], (5 - 2.5) / 4),
        ([1, 5, 3], 0, [1, 1, 1], 0),  # worse than expected
        ([2, 2, 2], 1, [1, 1, 1], 0),
        ([1, 5, 9], 1, [1, 1, 0], (5 - 3) / 4),
    ],
)
def test_lases_gratitude_as_worked_by_hand(values, action, legal, expected):
    policy = [0.5, 0.25, 0.25] if all(legal) else [0.5, 0.5, 0]
    share = gratitude(tf.constant(values, tf.float32), action, policy, np.array(legal, bool))
    assert float(share) == pytest.approx(expected)


def test_lase_shares_with_whoever_raised_its_q():
    method, hyper, played = three_agents("lase", [[8, 4, -4]])
    played = played._replace(action=tf.constant([[[[2]], [[0]], [[1]]]]))
    empathy = method.empathy
    state, learned = method.init(tf.constant([0])), []
    # Q adds up the joint action's numbers, and μ is uniform. So a share is (aⱼ − 1)/2, over N − 1.
    q = state.empathy.weights.judging.q
    q[0], q[2] = 0 * q[0] + np.r_[np.zeros(32), [0, 1, 2] * 3][:, None], tf.ones_like(q[2])
    empathy._selfish = lambda _, code, legal: tf.zeros([*code.shape[:-1], 3])
    shares = method.shares(method.weights(state, hyper), played)[0, :, :, 0, 0]
    assert_close(shares, [[0, 0, 0], [0.25, 0, 0], [0.25, 0, 0]])
    method.rewards = lambda shared, _: learned.append(shared.payoffs) or shared.reward
    empathy.fit = lambda state, *_: state
    method.update(state, played, None, hyper)
    assert_close(learned[0], by_agent([8 + 1 - 1, 3, -3]))


def test_lase_learns_what_each_joint_action_is_worth_and_what_the_other_does():
    rates = {"alg__lr_q": 1e-2, "alg__lr_imagination": 1e-2}
    game, method = built("ipd/lase", alg__learner="ppo", env__max_steps=1, **rates)
    state, hyper = method.init(tf.constant([0])), hyper_for(method.settings)
    played = play(game, method, method.weights(state, hyper), episodes=32, epsilon=1.0)
    fit, learned = compiled(lambda x: method.empathy.fit(x, played, hyper)), state.empathy
    for _ in range(300):
        learned = fit(learned)
    values = method.empathy.values_of_actions(learned.weights.judging, played)[1, 0, 0, :, 0]
    assert_close(values, np.array([[-1, -3], [0, -2]])[played.action[0, 0, :, 0]], 0.02)
    before, after = (
        mean_imagination_loss(method.empathy, x, played, 1)[0, 0]
        for x in (learned.weights._replace(imagination=state.empathy.weights[1]), learned.weights)
    )
    assert after < 0.9 * before


def mean_imagination_loss(empathy, weights, played, j):
    """Over the steps where each agent sees agent j."""
    action, legal = played.action[:, j, None], played.legal[:, j, None]
    who = tf.fill(played.acted.shape, j)
    each = empathy.imagination_loss(weights, played.observation, who, action, legal)
    return masked_mean(each, empathy.sight.payable(played.steps)[:, :, j])


@pytest.fixture(scope="module", params=["harvest_6", "coin_4"])
def empathy_at_play(request):
    """Harvest's agents see a few others, and Coin's see everyone, in images."""
    settings = {"env__max_steps": 6, "alg__weight_init": "fan_in", "alg__hidden_activation": "elu"}
    game, method = built(f"{request.param}/lase", alg__learner="ppo", **settings)
    state = method.init(tf.constant([0, 1]))
    played = play(game, method, fresh_weights(method, (0, 1)), seeds=(0, 1), episodes=2)
    return method.empathy, state.empathy.weights, played


def test_lases_shortcut_gives_the_q_of_each_other_action(empathy_at_play):
    empathy, weights, played = empathy_at_play
    values = empathy.values_of_actions(weights.judging, played)
    code = empathy._code(weights.judging, played.observation)
    for j, other in np.ndindex(empathy.n_agents, empathy.n_actions):
        action = played.action.numpy()
        action[:, j] = other
        joint = empathy._joint(played._replace(action=tf.constant(action)))
        assert_close(values[j, ..., other], empathy._q(weights.judging, code, joint))


def test_lase_loses_nothing_by_skipping_the_agents_out_of_sight(empathy_at_play):
    empathy, weights, played = empathy_at_play
    with tf.GradientTape() as tape:
        tape.watch(weights.imagination)
        loss = [mean_imagination_loss(empathy, weights, played, j) for j in range(empathy.n_agents)]
    actual = compiled(empathy.imagination_gradient)(weights, played)
    for found, expected in zip(actual, tape.gradient(loss, weights.imagination), strict=True):
        assert np.any(expected)
        assert_close(found, expected)


@pytest.mark.parametrize("name", ["lio", "lio_auto", "pg_c", "pg_d"])
def test_pay_reaches_only_neighbours(name):
    paid = {}
    for may_pay in ("neighbours", None):
        game, method = built(f"harvest_6/{name}", env__max_steps=3, alg__may_pay=may_pay)
        state = method.init(tf.constant([0]))
        if name == "lio_auto":  # it pays nothing until it has met a reward
            state = state._replace(inner=state.inner._replace(largest=tf.ones([1])))
        played = play(game, method, method.weights(state, hyper_for(method.settings)))
        paid[may_pay] = played.real.incentives
    near = tf.transpose(played.neighbours, [0, 1, 4, 2, 3])
    assert np.any(paid[None] * near) and np.any(paid[None] * (1 - near))
    assert_close(paid["neighbours"], paid[None] * near)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "learner"),
    [
        ("mate", "policy_gradient"),
        ("drive", "monte_carlo"),
        ("drive_tokens", "ppo"),
        ("exchange", "monte_carlo"),
        ("svo", "actor_critic"),
        ("lase", "monte_carlo"),
        ("adalign", "ppo"),
    ],
)
def test_the_rivals_conform_on_any_learner(name, learner):
    settings = {
        "alg__learner": learner,
        "alg__may_pay": "neighbours",
        "alg__episodes_per_update": 2,
    }
    game, method = built(f"harvest_6/{name}", env__max_steps=4, env__n_agents=3, **settings)
    lio.alg.check(method, game)


@pytest.mark.parametrize("centred", [False, True])
def test_the_designer_climbs_the_collective_return_through_every_learner(centred):
    plain = {"alg__incentive_optimizer": "sgd", "alg__lr_incentive": 1, "alg__lr_cost": 0}
    plain["alg__centre_advantages"] = centred
    game, method = built("er_3_2/designer", alg__lr_actor=0.02, alg__gamma=1, **plain)
    hyper, state, first, second = float64_iteration(game, method, episodes=3)
    assert not np.any(first.incentives * EVERYONE[:, :, None, None])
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


def test_an_agent_that_is_alone_gets_no_tokens():
    game, _ = built("ipd/central")  # one agent chooses the joint action
    with pytest.warns(UserWarning, match="no message is sent"):
        method = MATE(MATE.Settings(learner="ppo"), game.spec)
    state, hyper = method.init(tf.constant([0])), hyper_for(method.settings)
    played = play(game, method, method.weights(state, hyper))
    assert not np.any(played.incentives)
