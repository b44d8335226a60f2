import numpy as np
import pandas as pd
import pytest
import tensorflow as tf

import lio
from lio.cli import main
from lio.inspection.evaluate import evaluation_table
from lio.inspection.pay import PayMeter
from lio.trained.saved import Saved
from tests.helpers import assert_close, play

ONE_STEP = {"seeds": 1, "iterations": 1, "final_eval_episodes": 200}


class Judge(lio.alg.LIO):
    """Agent 0 always defects. It pays 2 for cooperating, and fines defecting by 1."""

    def act(self, weights, view, past, noise, epsilon):
        choice = super().act(weights, view, past, noise, epsilon)
        return choice._replace(action=tf.where([[True], [False]], 1, choice.action))

    def give(self, weights, steps, spent):
        amounts = tf.where(steps.action == 0, 2.0, -1.0)[:, None]
        return amounts * tf.constant([[0.0, 1], [0, 0]])[:, :, None, None]


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    """Agent 1 is untrained, so it cooperates at about half of the five steps."""
    config = {"base": "ipd", "run": ONE_STEP | {"compile": False}, "alg": {"lr_actor": 0}}
    return lio.train(config, method=Judge, out=tmp_path_factory.mktemp("judged"))


def test_pay_and_fines_by_pair_and_by_action(judged):
    paid, fined, by_action = PayMeter(Saved(judged, given={"alg": Judge}), 0, 20).at(1)[:3]
    assert paid[0, 1] > 0 and fined[0, 1] > 0
    assert paid[0, 1] / 2 + fined[0, 1] == pytest.approx(5)
    assert not (paid[1].any() or fined[1].any())
    np.testing.assert_allclose(by_action, [[0, 0], [2, -1]])


def test_the_deal_of_a_prisoners_dilemma_by_hand(judged, capsys):
    """Against a defector, to cooperate costs 1 and gains the other 2."""
    lio.payments(judged, episodes=200, method=Judge)
    terms = 'about 2.0 for "cooperate", against -1.0 for another, which costs agent_1 1.0 and gains'
    assert f"{terms} agent_0 2.0." in capsys.readouterr().out


def test_the_figure_has_a_row_of_fines_and_a_column_for_each_checkpoint(judged, tmp_path):
    drawn = lio.payments(judged, out=tmp_path / "pay.pdf", episodes=2, method=Judge)
    maps = [axes for axes in drawn.axes if axes.images]
    assert [axes.get_title() for axes in maps] == ["iteration 0", "iteration 1", *[""] * 4]
    assert maps[-1].images[0].get_array()[1].tolist() == [2, -1]
    assert (tmp_path / "pay.pdf").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("audit --agent 2", "are 0 to 1"),
        ("audit --out a.png", ".csv"),
        ("payments --seed 5", "no seed 5"),
    ],
)
def test_mistakes_are_named(trained, arguments, message, capsys):
    assert main([*arguments.split(), str(trained("ipd").path)]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.slow
def test_the_audit_of_fixed_strategies(tmp_path):
    """Defecting on a cooperator gains 1 a step, and costs the pair 1. Tit-for-tat deters it."""
    seats = {0: {"scripts": "tit_for_tat"}, 1: {"scripts": "always_cooperate"}}
    run = lio.train({"base": "ipd/pg", "run": ONE_STEP, "alg": {"seats": seats}}, out=tmp_path)
    assert main(["audit", str(run.path)]) == 0
    table = pd.read_csv(tmp_path / "audit.csv")
    assert list(table["agent"]) == [0, 1] * 2
    np.testing.assert_allclose(table[["payoff", "collective_return"]], [[-5, -10]] * 4)
    np.testing.assert_allclose(table[["gain", "group_loss"]], [[5, 5], [0, 0]] * 2, atol=0.1)


@pytest.mark.slow
def test_the_audit_with_incentives_on_and_off(tmp_path):
    """Cooperating earns −3 + 2/½ a step, and defecting −2 − 1/½. Unpaid, they earn −3 and −2."""
    config = {
        "base": "ipd",
        "run": ONE_STEP,
        "alg": {"factory": f"{__name__}:Judge", "reward_scale": 0.5},
    }
    on, off = lio.audit(lio.train(config, out=tmp_path), agents=[1]).to_dict("records")
    assert on["payoff"] + on["gain"] == pytest.approx(5, abs=0.1)
    assert off["payoff"] + off["gain"] == pytest.approx(-10, abs=0.1)
    assert on["collective_return"] - on["group_loss"] == pytest.approx(-15, abs=0.1)


@pytest.mark.parametrize("name", ["mate", "drive", "exchange", "lase", "pg_d", "designer"])
def test_every_methods_pay_is_measured_and_survives_loading(trained, name):
    saved = Saved(trained(f"ipd/{name}"))
    paid, fined, *_ = PayMeter(saved, 0, 4).at(2)
    logged = evaluation_table(saved, 4).iloc[0]
    assert (paid + fined).sum() == pytest.approx(logged["incentives_given"], rel=1e-4)
    assert logged["incentives_given"] > 0

    agents = lio.load(saved.path)
    played = play(agents.game, saved.player, saved.weights([0]), epsilon=0.0)
    seen, action, reward = (
        x[0, :, 0].numpy() for x in (played.observations, played.action, played.reward)
    )
    after = {
        "rewards": reward[:, 0],
        "next_obs": seen[:, 1],
        "game_state": agents.game.example_state(),
    }
    first = agents.compute_incentives(seen[:, 0], action[:, 0], **after)
    if name != "pg_d":  # its gifts are drawn afresh
        assert_close(first, played.incentives[0, :, :, 0, 0])


@pytest.mark.slow
def test_the_audit_of_a_contract_holds_the_deviator_to_it(tmp_path):
    """Keeping a quarter, an agent gets ¼·(−1) + ¾·(−1) for cooperating and ¾·(−3) for defecting."""
    config = {"base": "ipd/exchange", "run": {"seeds": 1, "steps": 60_000}}
    run = lio.train(config, ["alg.self_interest=0.25"], out=tmp_path)
    on, off, halved, stopped = lio.audit(run, agents=[1]).to_dict("records")
    assert on["payoff"] == pytest.approx(run.metrics["net_return_1"].iloc[-1], abs=0.1)
    assert on["payoff"] + on["gain"] == pytest.approx(-5, abs=0.1)
    assert off["gain"] > 1
    # Agent 0 still passes on ¾. Unpaid, it defects. Agent 1 then bears 3 + 0, rather than 2 + 1.5.
    assert (halved["incentives"], stopped["incentives"]) == ("halved", "stopped")
    assert stopped["payoff"] == pytest.approx(-5, abs=0.1)
    assert stopped["payoff"] + stopped["gain"] == pytest.approx(-5 * 3, abs=0.3)


@pytest.mark.slow
def test_the_audit_is_not_misled_by_large_observations_and_an_offset(tmp_path):
    """After one update the agents still act at random. Always defecting gains ½ a step on that."""
    env = {"factory": "tests.variations:Varied", "observation_offset": 1000, "offset": 100}
    config = {"base": "ipd/no_incentives", "run": ONE_STEP | {"final_eval_episodes": 2000}}
    run = lio.train(config | {"env": env}, ["alg.lr_actor=0"], out=tmp_path)
    np.testing.assert_allclose(lio.audit(run, agents=[0], steps=60_000)["gain"], 2.5, atol=0.4)
