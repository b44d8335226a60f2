"""The shared learner, with its one setting, on games whose units and timing are awkward."""

import functools

import numpy as np
import pytest

import lio
from lio.alg.core.tensors import named
from lio.trained.saved import Saved
from tests.helpers import ROOT
from tests.variations import trainer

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
def train(method, game, **settings):
    return trainer(f"ipd/{method}", SEEDS, env__game=game, **settings)


def nine_of_ten(method, game, is_right, changes, **settings):
    state = None
    for _ in range(40):  # up to the 600,000 steps of the game's preset
        state, returns = train(method, game, **settings)(25, state, **changes)
        if is_right(returns).sum() >= 9:
            return
    pytest.fail(f"the returns are {returns}")


@pytest.mark.parametrize(("game", "name"), CASES)
def test_lio_auto_finds_cooperation(game, name):
    least = {"dilemma": -10.5, "room": 7.6}[game]
    nine_of_ten("lio_auto", game, lambda x: x > least, (VARIATIONS | OFFSETS)[name])


@pytest.mark.parametrize(("game", "name"), CASES)
def test_selfish_learners_find_the_selfish_outcome(game, name):
    """Random play earns −15 in the dilemma, and about −4 in the room."""
    low, high = {"dilemma": (-20.1, -19.5), "room": (-1.5, 0.5)}[game]
    if (game, name) == ("room", "paid at the end"):  # all three may walk to the door, and wait
        low = -3.2
    changes = (VARIATIONS | OFFSETS)[name]
    nine_of_ten("no_incentives", game, lambda x: (low < x) & (x < high), changes)


@pytest.mark.parametrize(("method", "each"), [("lio_auto", -2), ("no_incentives", -4)])
@pytest.mark.parametrize(("delay", "changes"), [(0, {"paid_at_end": 1}), (20, {})])
def test_late_rewards_in_a_long_dilemma(method, each, delay, changes):
    """A step earns the pair −2 if both cooperate, −4 if both defect, and −3 at random."""
    settings = {"env__max_steps": 100, "env__delay": delay}
    nine_of_ten(method, "dilemma", lambda x: abs(x / 100 - each) < 0.1, changes, **settings)


@pytest.mark.parametrize(("offset", "stays"), [(0, False), (100, True)])
def test_an_offset_is_part_of_a_game_that_can_end_early(offset, stays):
    """With 100 for each step in the room, the door's 10 is not worth leaving for."""
    is_right = (lambda x: x < 1) if stays else (lambda x: x > 7.6)
    _, returns = train("summed_reward", "room")(150, offset=offset)
    assert is_right(returns).sum() >= 9


@pytest.mark.parametrize(("game", "selfish"), [("dilemma", -20), ("room", 0)])
def test_a_clock_is_found_at_once_and_does_not_derail_the_learner(game, selfish):
    for clock in (0, -1, 1):
        state, _ = train("no_incentives", game)(1, clock=clock)
        (trusts,) = (x for name, x in named(state[1]) if name.endswith("trusts_last"))
        assert np.all(trusts == float(not clock))
    _, returns = train("no_incentives", game)(800, state, clock=1)
    assert np.abs(returns - selfish).max() < 0.5


def test_a_clock_that_starts_late_does_not_derail_the_learner():
    """The first batch gives no sign of it, so only the critic's growth can."""
    state, _ = train("no_incentives", "dilemma")(1)
    _, returns = train("no_incentives", "dilemma")(600, state, clock=1)
    assert returns.max() < -19.5


def test_a_settled_policy_follows_a_change_of_the_rewards():
    """Once the payoffs are negated, the selfish choice is to cooperate.

    The agents see nothing, or some pairs would rightly hold each other to defecting by threats.
    """
    settled, before = train("no_incentives", "dilemma")(1000, observation_factor=0)
    _, after = train("no_incentives", "dilemma")(150, settled, observation_factor=0, factor=-1)
    assert before.max() < -19.5 and after.min() > -10.5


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
    saved = Saved(run, None, {}).arrays  # the spoiling is a trend, and no clock
    assert [x.all() for name, x in saved.items() if name.endswith("trusts_last")] == [True]
