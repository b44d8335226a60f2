"""The shared learner, with its one setting, on games whose units and timing are awkward."""

import functools

import numpy as np
import pytest

import lio
from tests.helpers import ROOT
from tests.rare_and_late import Gamble, Planting
from tests.variations import Varied, trainer

pytestmark = pytest.mark.slow

SEEDS = list(range(1000, 1010))
VARIATIONS = {
    "a rare reward of 10,000": {"jackpot": 1e4},
    "large observations": {"observation_factor": 1000},
    "observations near 100": {"observation_offset": 100},
    "tiny units": {"factor": 1e-6, "observation_factor": 1e-4},
    "idle features": {"idle_features": 1000},
    "paid at the end": {"paid_at_end": 1},
}
# In the room, which agents can leave, an offset makes another game.
OFFSETS = {"100 added": {"offset": 100}, "10,000 taken": {"offset": -1e4}}
CASES = [("room", name) for name in VARIATIONS]
CASES += [("dilemma", name) for name in VARIATIONS | OFFSETS]


@functools.cache
def train(method, kind=Varied, **settings):
    return trainer(f"ipd/{method}", SEEDS, kind, **settings)


def at_the_end(method, changes, kind=Varied, **settings):
    """Return the `[seed, agent]` returns after the 600,000 steps of the game's preset."""
    iterations = 500 if method == "lio_auto" else 1000
    return train(method, kind, **settings)(iterations, **changes)[1]


def nine_of_ten(method, game, is_right, changes, **settings):
    returns = at_the_end(method, changes, env__game=game, **settings).sum(axis=1)
    assert is_right(returns).sum() >= 9, returns


@pytest.mark.parametrize(("game", "name"), CASES)
def test_lio_auto_finds_cooperation(game, name):
    least = {"dilemma": -10.5, "room": 7.6}[game]
    nine_of_ten("lio_auto", game, lambda x: x > least, (VARIATIONS | OFFSETS)[name])


@pytest.mark.parametrize(("game", "name"), CASES)
def test_selfish_learners_find_the_selfish_outcome(game, name):
    """Random play earns −15 in the dilemma, and about −4 in the room."""
    low, high = {"dilemma": (-20.1, -19.5), "room": (-1.5, 0.5)}[game]
    changes = (VARIATIONS | OFFSETS)[name]
    nine_of_ten("no_incentives", game, lambda x: (low < x) & (x < high), changes)


@pytest.mark.parametrize(("method", "each"), [("lio_auto", -2), ("no_incentives", -4)])
@pytest.mark.parametrize(("delay", "changes"), [(0, {"paid_at_end": 1}), (20, {})])
def test_late_rewards_in_a_long_dilemma(method, each, delay, changes):
    """A step earns the pair −2 if both cooperate, −4 if both defect, and −3 at random."""
    settings = {"env__max_steps": 100, "env__delay": delay}
    nine_of_ten(method, "dilemma", lambda x: abs(x / 100 - each) < 0.1, changes, **settings)


def test_a_huge_loss_that_no_action_causes_does_no_harm():
    nine_of_ten("no_incentives", "dilemma", lambda x: x < -19.5, {"jackpot": -1e6})


def test_the_critic_knows_how_long_good_weather_will_last():
    """The weather is drawn for each episode, and is worth ten times as much as a choice."""
    settings = {"env__max_steps": 100, "env__delay": 0}
    nine_of_ten("no_incentives", "dilemma", lambda x: x < -390, {"weather": 10}, **settings)


@pytest.mark.parametrize(("offset", "stays"), [(0, False), (100, True)])
def test_an_offset_is_part_of_a_game_that_can_end_early(offset, stays):
    """With 100 for each step in the room, the door's 10 is not worth leaving for."""
    is_right = (lambda x: x < 1) if stays else (lambda x: x > 7.6)
    _, returns = train("summed_reward", env__game="room")(150, offset=offset)
    assert is_right(returns.sum(axis=1)).sum() >= 9


@pytest.mark.parametrize("clock", [-1, 1])
@pytest.mark.parametrize(("game", "selfish"), [("dilemma", -20), ("room", 0)])
def test_a_clock_does_not_derail_the_learner(game, selfish, clock):
    _, returns = train("no_incentives", env__game=game)(800, clock=clock)
    assert np.abs(returns.sum(axis=1) - selfish).max() < 0.5


def test_a_clock_that_starts_late_does_not_derail_the_learner():
    state, _ = train("no_incentives", env__game="dilemma")(1)
    _, returns = train("no_incentives", env__game="dilemma")(600, state, clock=1)
    assert returns.sum(axis=1).max() < -19.5


RISKS = [(5000, 1e-3), (2000, 1e-3), (500, 1e-2), (60, 0.05), (500, 1e-3)]


def near(returns, right, wrong):
    """Whether each return has come four fifths of the way from the wrong choice's."""
    return np.abs(returns - right) < 0.2 * np.abs(np.subtract(right, wrong))


@pytest.mark.parametrize(("loss", "chance"), RISKS)
def test_a_team_takes_a_risk_only_if_it_pays_in_the_mean(loss, chance):
    """Each of 20 risks in an episode gains 1. Only the last of the `RISKS` is worth that."""
    wrong, right = sorted([0, 20 * (1 - loss * chance)])
    returns = at_the_end("summed_reward", {"loss": loss, "chance": chance}, Gamble).sum(axis=1)
    assert near(returns, right, wrong).sum() >= 9, returns


@pytest.mark.parametrize(("loss", "chance"), RISKS)
def test_each_agent_takes_the_side_of_a_lottery_with_the_higher_mean(loss, chance):
    if_risked = 10 * (1 - loss * chance) * np.array([-1, 1])
    returns = at_the_end("no_incentives", {"loss": loss, "chance": chance, "lottery": 1}, Gamble)
    is_right = near(returns, np.maximum(if_risked, 0), np.minimum(if_risked, 0))
    assert is_right.all(axis=1).sum() >= 9, returns


@pytest.mark.parametrize(
    ("delay", "fruit", "shows_trees"), [(60, 5, 1), (95, 2, 1), (60, 5, 0), (30, 0.7, 1)]
)
def test_a_team_plants_only_if_the_late_fruit_is_worth_it(delay, fruit, shows_trees):
    changes = {"delay": delay, "fruit": fruit, "shows_trees": shows_trees}
    wrong, right = sorted([0, 2 * (fruit - 1)])
    returns = at_the_end("summed_reward", changes, Planting, env__max_steps=100).sum(axis=1)
    assert near(returns, right, wrong).sum() >= 9, returns


def test_a_settled_policy_follows_a_change_of_the_rewards():
    """Once the payoffs are negated, the selfish choice is to cooperate.

    The agents see nothing, or some pairs would rightly hold each other to defecting by threats.
    """
    learn = train("no_incentives", env__game="dilemma")
    settled, before = learn(1000, observation_factor=0)
    _, after = learn(150, settled, observation_factor=0, factor=-1)
    assert before.sum(axis=1).max() < -19.5 and after.sum(axis=1).min() > -10.5


@pytest.mark.parametrize(("method", "best"), [("no_incentives", 1), ("summed_reward", 0)])
def test_the_river_is_spoiled_by_selfish_mills_and_saved_by_a_team(
    tmp_path, monkeypatch, method, best
):
    monkeypatch.chdir(ROOT / "examples")
    settings = ["env.factory=river:River", "env.max_steps=60", "run.steps=90000", "run.seeds=1"]
    run = lio.train(f"outside/{method}", [*settings, "run.first_seed=1000"], out=tmp_path)
    readings = np.float32([[solids, 101_325] for solids in (80, 300 * best + 80)])
    actions = lio.load(run).compute_actions(readings, explore=False)
    assert list(actions) == [best, best]
