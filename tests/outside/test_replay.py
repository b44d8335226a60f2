"""Every protocol: our recorded actions, replayed in the bare game, earn what we say they earn."""

from collections import Counter

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces
from mpe2 import simple_adversary_v3
from pettingzoo.classic.tictactoe import tictactoe
from pettingzoo.utils.conversions import turn_based_aec_to_parallel
from shimmy.openspiel_compatibility import OpenSpielCompatibilityV0

from lio.alg.core.measures import measure
from lio.env.adapters.spaces import Actions
from tests.outside import awkward
from tests.outside.test_trajectories import built_on, played_by


def episodes(factory, max_steps, count=4):
    """Yield a fresh game, each agent's actions in order, and our returns."""
    game, method = built_on(factory, "pg", env__max_steps=max_steps)
    played = played_by(game, method, episodes=count)
    returns = measure(game, played)["return"][0].numpy()
    assert returns.any()
    for index, episode in enumerate(game.copies.episodes):
        action, acted = (x[0, :, index].numpy() for x in (played.action, played.acted))
        env, agents = factory(), game.layout.agents
        env.reset(seed=episode.seed)
        moves = {agent: list(action[k][acted[k] > 0]) for k, agent in enumerate(agents)}
        yield env, moves, dict(zip(agents, returns[:, index], strict=True))


def tic_tac_toe_in_parallel():
    """The agent that waits has nothing to do, and a mask that allows nothing."""
    return turn_based_aec_to_parallel(tictactoe.raw_env())


@pytest.mark.parametrize("factory", [simple_adversary_v3.parallel_env, tic_tac_toe_in_parallel])
def test_in_parallel(factory):
    for env, moves, returns in episodes(factory, 25):
        earned = Counter()
        while any(moves.values()):
            earned.update(env.step({agent: moves[agent].pop(0) for agent in env.agents})[1])
        assert returns == pytest.approx(dict(earned), rel=1e-5)


def poker():
    return OpenSpielCompatibilityV0(game_name="leduc_poker", config={"players": 3})


def test_in_turns():
    for env, moves, returns in episodes(poker, 20):
        while any(moves.values()):
            env.step(moves[env.agent_selection].pop(0))
        assert list(returns.values()) == env.game_state.returns()


def crossing():
    config = {"policy_frequency": 1, "simulation_frequency": 3, "initial_vehicle_count": 4}
    return gymnasium.make("highway_env:intersection-multi-agent-v1", config=config)


@pytest.mark.slow
def test_in_tuples():
    lengths = set()
    for env, moves, returns in episodes(crossing, 14, count=6):
        earned, driving = np.zeros(len(moves)), np.ones(len(moves), bool)
        lengths.add(len({len(each) for each in moves.values()}))
        while any(moves.values()):
            _, rewards, done, *_ = env.step(tuple(x.pop(0) if x else 0 for x in moves.values()))
            earned, driving = earned + driving * rewards, driving & ~np.array(done)
        assert list(returns.values()) == pytest.approx(list(earned), rel=1e-5)
    assert 2 in lengths  # in some episode, one car was done before the other


class Town:
    """RLlib's style. The baker acts at every step and the miller at every other, for its action."""

    observation_spaces = dict.fromkeys(["baker", "miller"], spaces.Discrete(1))
    action_spaces = dict.fromkeys(["baker", "miller"], spaces.Discrete(5))

    def reset(self, seed=None, options=None):
        self.day, self.tills = 0, Counter()
        return {"baker": 0, "miller": 0}, {}

    def step(self, actions):
        self.day += 1
        self.tills.update(actions)
        seen = dict.fromkeys(["baker", "miller"][: 2 - self.day % 2], 0)
        return seen, dict(actions), {"__all__": self.day == 5}, {"__all__": False}, {}


def test_in_dicts():
    for env, moves, returns in episodes(Town, 5):
        seen = moves
        while any(moves.values()):
            seen, *_ = env.step({agent: moves[agent].pop(0) for agent in seen})
        assert returns == dict(env.tills)


class Bribed(awkward.AllAtOnce):
    state_space = spaces.Box(0, 9, (1,))

    def state(self):
        return np.float32([7])

    def set_incentives(self, paid):
        self.paid = paid


def test_wrappers_hide_neither_the_incentives_nor_the_state():
    game, method = built_on(lambda: gymnasium.Wrapper(gymnasium.Wrapper(Bribed())), "lio")
    played_by(game, method)
    (episode,) = game.copies.episodes
    assert episode.env.unwrapped.paid and episode.whole_state() == [7]


@pytest.mark.parametrize(
    ("space", "mask"),
    [
        (spaces.Discrete(3, start=1), np.int8([0, 0, 0])),
        (spaces.MultiDiscrete([3, 2], start=[0, 5]), (np.int8([0, 1, 1]), np.int8([0, 0]))),
        (
            spaces.MultiDiscrete([[2, 3], [1, 2]]),
            ((np.int8([1, 1]), np.int8([0, 0, 1])), (np.int8([1]), np.int8([0, 0]))),
        ),
        (spaces.MultiBinary([2, 2]), np.int8([[0, 2], [1, 2]])),
    ],
)
def test_a_mask_allows_what_gymnasium_would_sample(space, mask):
    actions = Actions(space, "it")
    space.seed(0)
    ours = [actions.decode(k) for k in np.flatnonzero(actions.legal(mask, acts=True))]
    theirs = [space.sample(mask) for _ in range(100)]
    assert {tuple(np.ravel(x)) for x in ours} == {tuple(np.ravel(x)) for x in theirs}
