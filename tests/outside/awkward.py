"""Games that are legal, or at least common, and easy for a trainer to get wrong."""

import os

import gymnasium
import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv, ParallelEnv


class Together(ParallelEnv):
    """Three steps, in which the k-th name earns k + 1 at each."""

    metadata = {"name": "together"}

    def __init__(self, ids=("a", "b"), does=None, sees=None, stays_listed=False, info=None):
        self.possible_agents, self.stays_listed, self.info = list(ids), stays_listed, info or {}
        self.does, self.sees = does or spaces.Discrete(2), sees or spaces.Box(0, 9, (1,))
        self.heard = []

    def observation_space(self, agent):
        return self.sees

    def action_space(self, agent):
        return self.does

    def pay(self, agent):
        return 1 + sorted(self.possible_agents, key=repr).index(agent)

    def reset(self, seed=None, options=None):
        self.agents, self.time = list(self.possible_agents), 0
        return self._shown()

    def step(self, actions):
        assert all(action in self.does for action in actions.values())
        self.heard.append(actions)
        self.time += 1
        (seen, infos), rewards = self._shown(), {agent: self.pay(agent) for agent in self.agents}
        ended, cut = dict.fromkeys(self.agents, self.time >= 3), dict.fromkeys(self.agents, False)
        if self.time >= 3 and not self.stays_listed:
            self.agents = []
        return seen, rewards, ended, cut, infos

    def _shown(self):
        seen = np.full(self.sees.shape, self.time, self.sees.dtype)
        return dict.fromkeys(self.agents, seen), dict.fromkeys(self.agents, self.info)


def in_any_order():
    """As if its agents came from a set, whose order is another in each process."""
    return Together(os.environ["AGENT_ORDER"].split())


class Unseeded(Together):
    def pay(self, agent):
        return np.random.default_rng().random()


class Unpaid(Together):
    def pay(self, agent):
        return None if agent == "a" else np.array([2])


class WithLargeState(Together):
    state_space = spaces.Box(0, 255, (1000, 1000, 3), np.uint8)

    def state(self):
        raise AssertionError("nobody should ask")


class InTurn(AECEnv):
    """a, b, a, b. A move earns its mover 1 and the other 10, delivered as `how` says."""

    metadata = {"name": "in_turn"}
    possible_agents = ["a", "b"]

    def __init__(self, how="both"):
        self.how, self.buffer = how, np.zeros(1, np.float32)

    def observation_space(self, agent):
        return spaces.Box(0, 9, (1,))

    def action_space(self, agent):
        return spaces.Discrete(2)

    def observe(self, agent):
        self.buffer[0] = 1 + self.possible_agents.index(agent)
        return self.buffer

    def reset(self, seed=None, options=None):
        self.agents, self.agent_selection, self.time = ["a", "b"], "a", 0
        self.rewards, self.infos = {"a": 0, "b": 0}, {"a": {}, "b": {}}
        self._cumulative_rewards = {"a": 100 * (self.how == "at the reset"), "b": 0}
        self.terminations, self.truncations = ({"a": False, "b": False} for _ in range(2))

    def step(self, action):
        mover, other = self.agent_selection, "ab".replace(self.agent_selection, "")
        if self.terminations[mover]:
            return self._leave(mover, other)
        gains, self._cumulative_rewards[mover] = {mover: 1, other: 10}, 0
        if self.how != "only last()":
            self.rewards = gains
        if self.how != "only rewards":
            self._cumulative_rewards = {
                a: x + gains[a] for a, x in self._cumulative_rewards.items()
            }
        self.time += 1
        self.infos[mover] = {"moves": 1}
        self.terminations, self.agent_selection = dict.fromkeys("ab", self.time == 4), other
        return None

    def _leave(self, mover, other):
        if self.how == "without clearing":
            self.agents.remove(mover)
            self.agent_selection = other
        elif self.how != "and never leaves":
            self._was_dead_step(None)
        if self.how == "in an empty turn" and self.agents:
            self.rewards[other] = 100
            self._accumulate_rewards()


class WithOwnLast(InTurn):
    def reset(self, seed=None, options=None):
        super().reset()
        self.unread = {"a": 0, "b": 0}

    def step(self, action):
        super().step(action)
        if action is not None:
            mover = "ab"[1 - self.time % 2]
            self.unread = {a: 1 if a == mover else x + 10 for a, x in self.unread.items()}
            self.rewards, self._cumulative_rewards = {"a": 0, "b": 0}, {"a": 0, "b": 0}

    def last(self, observe=True):
        seen, _, *rest = super().last(observe)
        return seen, self.unread[self.agent_selection], *rest


class AllAtOnce(gymnasium.Env):
    """Agent 0 earns 1 a step and ends after one, and agent 1 earns 2 and ends after three."""

    observation_space = spaces.Tuple([spaces.Discrete(4)] * 2)
    action_space = spaces.Tuple([spaces.Discrete(2), spaces.Discrete(3, start=5)])

    def reset(self, seed=None, options=None):
        self.time = 0
        return (0, 0), {}

    def step(self, action):
        assert action in self.action_space
        self.time += 1
        rewards, ended = np.array([self.time == 1, 2]), [True, self.time == 3]
        return (self.time, self.time), rewards, ended, False, {"loads": 1}
