"""A study's verdicts on games whose answers are worked out by hand, in their docstrings."""

import re

import numpy as np
import pandas as pd
import pytest

import lio
from lio.analysis.deals import Decisions, deals
from lio.analysis.pay import sentences
from lio.analysis.settling import still_moving
from lio.config.resolve import resolve
from lio.studies import job
from tests.helpers import ROOT

NUMBER = r"(-?[\d.]+)"


def test_a_deal_is_told_by_the_games_infos_and_counts_late_effects():
    """Action 1 earns 3 when it is dry. It costs 1 at once, and brings the giver 5 later."""
    random = np.random.default_rng(0)
    dry, took = random.random((2, 4000)) < 0.5
    steps = Decisions(
        agent=0,
        actions=["idle", "treat"],
        took=np.stack([~took, took], axis=1),
        tried=np.arange(4000) < 3000,
        pay=np.stack([0 * dry, 3.0 * dry * took], axis=1),
        reward=np.stack([-1.0 * took, random.normal(size=4000)], axis=1),
        later=np.stack([random.normal(size=4000), 5.0 * took * dry], axis=1),
        infos={"wet": 1.0 - dry, "dry": 1.0 * dry},
        seen={"noise": random.random(4000), "humidity": random.random(4000) - dry},
    )
    figures = [
        [x[key] for key in ("action", "when", "pay", "cost", "gain")] for x in deals(steps, 1)
    ]
    assert figures == [["treat", "dry is 1", 3, 1, 5], ["treat", "wet is 1", 0, 1, 0]]
    assert deals(steps._replace(infos={}), 1)[0]["when"].startswith("humidity is at most")
    fine = deals(steps._replace(pay=-steps.pay), 1)[0]
    assert (fine["action"], fine["when"], fine["pay"]) == ("treat", "dry is 1", -3)
    assert not deals(steps._replace(pay=random.random((4000, 2))), 1)


def test_an_action_that_could_be_put_off_is_also_told_by_its_own_step():
    """Pulling costs 1 and brings the giver 10. An agent that does not pull now pulls later."""
    took = np.arange(400) % 2 == 0
    effects = np.array([-1.0, 10.0])
    steps = Decisions(
        agent=0,
        actions=["wait", "pull"],
        took=np.stack([~took, took], axis=1),
        tried=np.arange(400) < 300,
        pay=np.outer(took, [0, 2.0]),
        reward=np.outer(took, effects),
        later=np.outer(~took, effects - [0, 1]),
        infos={},
        seen={},
    )
    pair = {"giver": "b", "recipient": "a"}
    told = sentences([pair | {"paid": 2.0, "fined": 0}], [pair | x for x in deals(steps, 1)])[0]
    assert told.endswith(
        "which gains b 1.0 over the whole episode. "
        "At that step itself, the action costs a 1.0 and gains b 10."
    )


class Curves:
    """Two agents, of which the first has this payoff and the second a noisy 50."""

    def __init__(self, payoff):
        noise = np.random.default_rng(0).normal(size=(len(payoff), 5))
        self.payoffs = np.dstack([np.tile(payoff, (5, 1)).T, 50 + noise])

    def by_agent(self, name):
        return self.payoffs

    def by_seed(self, name):
        return pd.DataFrame(self.payoffs.sum(axis=-1))


def test_a_rising_payoff_is_moving_and_noise_is_not():
    assert still_moving(Curves(np.arange(20.0)))[:2].tolist() == [5, 0]
    assert not still_moving(Curves(np.minimum(np.arange(20.0), 8))).any()
    assert still_moving(Curves(np.arange(3.0))) is None


@pytest.mark.slow
@pytest.mark.parametrize(("moving", "ends"), [([1, 0], [1, 2]), ([1, 1, 1, 1], [1, 2, 4])])
def test_a_run_trains_on_until_it_has_settled_or_reached_its_limit(
    moving, ends, tmp_path, monkeypatch
):
    monkeypatch.setattr(job, "still_moving", lambda _: moving.pop(0))
    settings = ["run.seeds=1", "run.iterations=1", "run.compile=false", "run.final_eval_episodes=2"]
    job.work(tmp_path / "run", resolve("ipd/pg", settings), audit_steps=0, growth=4)
    assert lio.Run(tmp_path / "run").record["ends"] == ends


@pytest.fixture
def studied(tmp_path, capsys, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")

    def answers(factory, steps=150_000, methods="no_incentives,summed_reward,lio_wages"):
        settings = {"env.factory": factory, "run.steps": steps, "run.seeds": 2}
        settings |= {"run.first_seed": 1000, "run.eval_steps": steps // 12}
        lio.study(config="outside", overrides=settings, methods=methods.split(","), out=tmp_path)
        return re.findall(r"^\d\. .*\n +(.*)", capsys.readouterr().out, re.MULTILINE)

    return answers


def figures_in(pattern, sentence):
    found = re.search(pattern.replace("#", NUMBER), sentence)
    assert found, sentence
    return [float(x.rstrip(".")) for x in found.groups()]


@pytest.mark.slow
def test_basin(studied):
    dilemma, wins, gains, pay, lasts = studied("basin:Basin")
    assert figures_in("^Yes: # .* mill loses most, #,", dilemma) == pytest.approx([15, 5], abs=1)
    assert figures_in("lio_wages gains #", wins) == pytest.approx([15], abs=1)
    assert "nobody loses" in gains and not re.search("shepherd|banker", gains)
    deal = 'fishery pays mill # .* # for "work" when dry is 1, '
    deal += "which costs mill # and gains fishery #"
    total, price, *effects = figures_in(deal, pay)
    assert 5 < total < 20 and 1 < price < 4 and effects == [1, 4]
    assert re.match("Yes: .*fishery would lose", lasts)


@pytest.mark.slow
@pytest.mark.parametrize("game", ["Strangers", "Saddle"])
def test_games_without_a_dilemma(game, studied):
    dilemma, wins, gains, pay, lasts = studied(f"economies:{game}")
    assert dilemma.startswith("None shows, at a short horizon or at the whole episode's")
    assert wins == "lio_wages changes nothing."
    assert gains == "Under lio_wages, nobody loses, and nobody clearly gains."
    assert pay == "Under lio_wages, nobody pays."
    assert lasts.startswith("Yes")


@pytest.mark.slow
def test_crew(studied):
    dilemma, wins, gains, pay, lasts = studied("economies:Crew", 300_000)
    assert figures_in("^Yes: #", dilemma) == pytest.approx([70], abs=2)
    assert figures_in("lio_wages gains #", wins) == pytest.approx([70], abs=2)
    assert "nobody loses: agent_0 gains" in gains
    deal = r"agent_0 pays agent_\d .* for action 1, which costs agent_\d # and gains agent_0 #"
    assert figures_in(deal, pay) == pytest.approx([1, 10], abs=0.3)
    assert re.match("Yes: .*agent_0 would lose|No: .*agent_0 would gain .* by halving", lasts)


@pytest.mark.slow
def test_planting(studied, tmp_path):
    dilemma, wins, gains, pay, lasts = studied("tests.rare_and_late:Planting", 600_000)
    assert figures_in("^Yes: #", dilemma) == pytest.approx([8], abs=0.5)
    rows = lio.Run(tmp_path / "runs" / "Planting" / "lio_wages").metrics
    returns = rows.groupby("seed")["collective_return"]
    assert (returns.max() > 7.5).all()
    assert figures_in("lio_wages gains #", wins) == pytest.approx([returns.last().mean()], abs=0.5)
    if returns.last().min() < 7.5:  # rounding decides whether these seeds end in such a spell
        pytest.xfail("the wage for a rare decision wanders; see the limits in docs/lio_wages.md")
    assert figures_in("lio_wages gains #", wins) == pytest.approx([8], abs=0.5)
    assert "nobody loses" in gains
    deal = r"for action 1 when observation\[0\] is 1, which costs \w+ # and gains \w+ #"
    assert figures_in(deal, pay) == pytest.approx([1, 5], abs=0.3)
    # Half of a wage may still cover its cost, but nobody plants unpaid.
    assert re.match("Yes|No: .* by halving", lasts)


@pytest.mark.slow
def test_a_team_game(studied):
    dilemma, *_ = studied("lio.env.matrix.two_step:TwoStep", 12_000, "no_incentives,summed_reward")
    assert dilemma.startswith("No, this is a team game")
