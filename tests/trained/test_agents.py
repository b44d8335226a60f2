import numpy as np
import pytest
import tensorflow as tf
from scipy import special

import lio
from lio import InputError
from lio.alg.learners.normalizers import VARIANCE_FLOOR, Statistics
from lio.runs.checkpoints import Checkpoints
from tests.helpers import assert_close

RNG = np.random.default_rng(0)
OBS = RNG.normal(size=(10, 7)).astype(np.float32)


@pytest.fixture(scope="module")
def run(trained):
    return trained("er_2_1", alg__learner="actor_critic")


@pytest.fixture(scope="module")
def agents(run):
    return lio.load(run, seed=1)


def by_hand(run, net, agent, x, iteration=2):
    """Seed 1's network, straight from the checkpoint."""
    arrays = Checkpoints(run.path).load(iteration)
    weights = [
        arrays[name][1, agent] for name in sorted(arrays) if name.startswith(f"method/{net}/")
    ]
    for kernel, bias in zip(weights[0:4:2], weights[1:4:2], strict=True):
        x = np.maximum(x @ kernel + bias, 0)
    return x @ weights[4] + sum(weights[5:])


def test_actions_and_extras_are_those_of_the_saved_weights(run, agents):
    actions, states, extras = agents.compute_actions(OBS, 1, explore=False, full_fetch=True)
    logits = by_hand(run, "policy", 1, OBS)
    assert_close(extras["action_dist_inputs"], logits)
    assert_close(extras["action_logp"], special.log_softmax(logits, axis=1).max(axis=1))
    assert_close(extras["vf_preds"], by_hand(run, "critic/value", 1, OBS)[:, 0])
    np.testing.assert_array_equal(actions, logits.argmax(axis=1))
    assert [agents.compute_single_action(x, 1, explore=False) for x in OBS] == actions.tolist()
    assert states.shape == (10, *agents.get_initial_state().shape)


def test_keras_models_have_the_saved_weights(run, agents):
    assert_close(agents.policy_model(1)(OBS), by_hand(run, "policy", 1, OBS))
    assert_close(
        lio.load(run, 1, iteration=0).policy_model()(OBS), by_hand(run, "policy", 0, OBS, 0)
    )
    seen = np.eye(3, dtype=np.float32)[[2] * 10]
    expected = by_hand(run, "incentive", 0, np.hstack([OBS, seen]))
    assert_close(agents.incentive_model(0)([OBS, seen]), expected)
    paid = agents.compute_incentives({0: OBS[3], 1: OBS[4]}, {0: 0, 1: 2})
    assert paid[0].tolist() == pytest.approx([0, 2 * special.expit(expected[3, 1])], rel=1e-5)
    many = agents.compute_incentives(OBS.reshape(5, 2, 7)[:, ::-1], [{0: 0, 1: 2}] * 5)
    assert many[1, 0, 1] == pytest.approx(paid[0, 1], rel=1e-5)


def test_sampling_follows_the_masked_policy_and_repeats_with_a_seed(run, agents):
    batch, mask = np.tile(OBS[0] / 5, (5000, 1)), np.tile([1, 0, 1], (5000, 1))
    actions = agents.compute_actions(batch, action_mask=mask, seed=4)
    expected = special.softmax(by_hand(run, "policy", 0, batch[0])[[0, 2]])
    assert not (actions == 1).any()
    assert (actions == 0).mean() == pytest.approx(expected[0], abs=0.025)
    np.testing.assert_array_equal(actions, agents.compute_actions(batch, action_mask=mask, seed=4))
    for seed in range(8):
        one = agents.compute_single_action(batch[0], seed=seed)
        assert one == agents.compute_actions(batch[:3], seed=seed)[0]


def test_batches_are_answered_in_their_own_shape_by_a_few_programs(agents):
    greedy = [agents.compute_actions(OBS, agent, explore=False) for agent in range(2)]
    nested = {"a": {"left": OBS[0], "right": OBS[1]}, 7: {"right": OBS[2]}, "over": {}}
    answer = agents.compute_actions(
        nested, policy_mapping_fn=["left", "right"].index, explore=False
    )
    assert answer == {
        "a": {"left": greedy[0][0], "right": greedy[1][1]},
        7: {"right": greedy[1][2]},
        "over": {},
    }
    compiled = len(agents._decide.programs)
    for size in range(2, 10):
        assert agents.compute_actions(list(OBS[:size]), explore=False) == greedy[0][:size].tolist()
    assert agents.compute_actions([]) == []
    assert len(agents._decide.programs) <= compiled + 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda a: a.compute_single_action(OBS[0, :6]), r"shape \(1, 7\), not \(1, 6\)"),
        (lambda a: a.compute_single_action(OBS[0] * np.nan), "NaN"),
        (lambda a: a.compute_single_action(OBS[0], 2), "agent must be a whole number from 0 to 1"),
        (lambda a: a.compute_single_action(OBS[0], action_mask=[0, 0, 0]), "allows no action"),
        (lambda a: a.compute_actions({0: {"left": OBS[0]}}), "policy_mapping_fn"),
        (lambda a: a.compute_actions({0: {0: OBS[0]}}, 1), "names its agents"),
        (lambda a: a.compute_actions(OBS[0]), "put it in a list"),
        (lambda a: a.compute_actions({0: OBS[0]}), "must be nested"),
        (lambda a: a.compute_incentives(OBS[:2], [0, 3]), "from 0 to 2"),
        (lambda a: a.compute_incentives(OBS[:3], [0, 1]), "each of the 2 agents"),
    ],
)
def test_mistakes_say_what_was_expected(agents, call, message):
    with pytest.raises(InputError, match=message):
        call(agents)


def test_unequal_agents_take_their_own_shapes(trained):
    agents = lio.load(trained("er_asymmetric"))
    batch = {0: {0: np.ones(5), 1: np.ones(2)}, 1: {1: [1, 1, 0, 0, 0]}}
    logits = agents.compute_actions(batch, full_fetch=True)[2]["action_dist_inputs"]
    np.testing.assert_array_equal(logits[0][1], logits[1][1])
    with pytest.raises(InputError, match=r"agent 1's observation must have shape \(2,\)"):
        agents.compute_single_action(np.ones(3), 1)
    with pytest.raises(InputError, match="has no incentive network"):
        agents.incentive_model(1)


def test_sampled_gifts_come_unsquashed_and_clipped(trained):
    agents = lio.load(trained("er_2_1/pg_c"))
    obs, actions = np.tile(OBS[:2] / 9, (200, 1, 1)), np.zeros((200, 2), int)
    mean = agents.incentive_model(0)([obs[:1, 0], np.float32([[1, 0, 0]])])[0, 1]
    greedy = agents.compute_incentives(obs, actions, explore=False)
    assert_close(greedy[:, 0, 1], np.full(200, 2 * special.expit(mean)))
    z = special.logit(agents.compute_incentives(obs, actions, seed=0)[:, 0, 1] / 2)
    assert [z.mean(), z.std()] == pytest.approx([float(mean), 1], abs=0.2)
    noisy = agents.compute_incentives(obs, actions, explore=False, action_noise=5, seed=0)
    assert (noisy[:, 0, 1].min(), noisy.max(), noisy[:, 0, 0].max()) == (0, 2, 0)


def test_givers_with_earned_funds_need_their_last_rewards(trained):
    agents, obs = lio.load(trained("ipd", alg__funds="earned")), np.eye(5)[:2]
    share = special.expit(agents.incentive_model(0)([obs[:1], np.float32([[0, 1]])])[0, 1])
    paid = agents.compute_incentives(obs, [0, 1], income={1: -3, 0: 0.5})
    assert_close(paid, [[0, 0.5 * share], [0, 0]])
    with pytest.raises(InputError, match="pass income"):
        agents.compute_incentives(obs, [0, 1])
    with pytest.raises(InputError, match=r"income must have shape \(1, 2\)"):
        agents.compute_incentives([obs], [[0, 1]], income=0)


def test_recurrent_state_goes_in_and_out_and_is_reset(trained):
    """Inequity-averse agents remember everyone's rewards."""
    agents = lio.load(trained("er_2_1/ia", alg__learner="policy_gradient"))
    state = np.tile(agents.get_initial_state() + np.float32([1, 2]), (2, 1))
    _, after, extras = agents.compute_actions(
        OBS[:2], state=state, prev_reward=[[10, -1]] * 2, ended=[False, True]
    )
    assert_close(after, [[0.9405 + 10, 2 * 0.9405 - 1], [0, 0]])
    assert_close(extras["action_dist_inputs"], agents.policy_model()([OBS[:2], after]))
    with pytest.raises(InputError, match="pass state="):
        agents.compute_actions(OBS)
    with pytest.raises(InputError, match="all 2 agents' rewards"):
        agents.compute_actions(OBS[:2], state=state, prev_reward=[10, 10])


def test_running_statistics_equal_numpys():
    seen = RNG.normal(3, 2, (3, 1, 2, 4, 5, 6)).astype(np.float32)
    real = RNG.integers(2, size=seen.shape[:-1]).astype(np.float32)
    statistics = Statistics(tf.zeros([1, 2, 6]), tf.ones([1, 2, 6]), tf.zeros([1, 2]))
    for part in zip(seen, real, strict=True):
        statistics = statistics.updated(*map(tf.constant, part))
    kept = seen[:, 0, 1][real[:, 0, 1] == 1]
    assert_close(statistics.mean[0, 1], kept.mean(axis=0))
    assert_close(statistics.variance[0, 1], kept.var(axis=0))


def test_normalisation_is_saved_with_the_agent_and_frozen_unless_asked(trained):
    run = trained("er_2_1", alg__normalize_observations=True)
    arrays = Checkpoints(run.path).load(2)
    mean, variance = (arrays[f"method/statistics/{name}"][1, 0] for name in ("mean", "variance"))
    assert mean[:3].sum() == pytest.approx(1)  # of a one-hot position
    expected = by_hand(run, "inner/policy", 0, (OBS - mean) / np.sqrt(variance + VARIANCE_FLOOR))

    def logits(agents):
        return agents.compute_actions(OBS, full_fetch=True)[2]["action_dist_inputs"]

    frozen, learning = lio.load(run, 1), lio.load(run, 1, update_normalization=True)
    for _ in range(2):
        assert_close(logits(frozen), expected)
    assert_close(frozen.policy_model()(OBS), expected)
    moved = logits(learning)
    assert np.abs(moved - expected).max() > 0.1
    assert_close(learning.policy_model()(OBS), moved)
