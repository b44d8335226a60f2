"""Small games in Python whose right trajectories are known. Workers import this file too."""

import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv, ParallelEnv

NUMBER = spaces.Box(-100, 100, (1,))


class Scripted:
    """RLlib-style. Each entry of `script` is a step's `see`, `pay`, `end`, `stop` and `info`."""

    def __init__(self, script, agents=("a", "b"), sees=NUMBER, does=None):
        self.script, self.possible_agents = script, list(agents)
        self.observation_space, self.action_space = sees, does or spaces.Discrete(3)

    def reset(self, *, seed=None, options=None):
        self.heard = []
        observations, *_, infos = self._entry()
        return observations, infos

    def step(self, actions):
        self.heard.append(actions)
        return self._entry()

    def _entry(self):
        entry = self.script[len(self.heard)]
        seen = {
            a: [x] if self.observation_space is NUMBER else x
            for a, x in entry.get("see", {}).items()
        }
        ends = [
            {"__all__": False} | dict.fromkeys(entry.get(key, []), True) for key in ("end", "stop")
        ]
        return seen, entry.get("pay", {}), *ends, entry.get("info", {})


def busy():
    """Two seats: a and b take turns, a is stopped and c takes its seat, and b truly ends."""
    return Scripted(
        [
            {"see": {"a": 1}},
            {"see": {"b": 2}, "pay": {"a": 1, "b": 2}},
            {"pay": {"a": 4}},
            {"see": {"a": 3, "b": 4}, "pay": {"b": 8}},
            {"see": {"a": 5, "c": 6}, "pay": {"a": 16, "c": 3}, "stop": ["a"]},
            {"see": {"b": 7, "c": 8}, "pay": {"b": 32, "c": 5}, "end": ["b"]},
            {"see": {"c": 9}, "pay": {"c": 7}, "stop": ["__all__"]},
        ]
    )


class Leaving(ParallelEnv):
    """Agent k truly ends after k + 1 steps, except the last, which runs out of time."""

    def __init__(self):
        self.possible_agents = [0, 1, 2]

    def observation_space(self, agent):
        return NUMBER

    def action_space(self, agent):
        return spaces.Discrete(2)

    def reset(self, seed=None, options=None):
        self.agents, self.time = [0, 1, 2], 0
        return {a: [a] for a in self.agents} | {"common": "no agent"}, {}

    def step(self, actions):
        assert list(actions) == self.agents
        self.time += 1
        leaver = self.agents.pop(0)
        return (
            {a: [10 * self.time + a] for a in actions},
            dict.fromkeys(actions, 1),
            {a: a == leaver != 2 for a in actions},
            {a: a == leaver == 2 for a in actions},
            {},
        )


class Alternating(AECEnv):
    """Each move pays the other agent the turn's number. By default the third ends the game."""

    def __init__(self, moves=3):
        self.possible_agents, self.moves = ["x", "o"], moves

    def observation_space(self, agent):
        return NUMBER

    def action_space(self, agent):
        return spaces.Discrete(2)

    def observe(self, agent):
        return [self.time]

    def reset(self, seed=None, options=None):
        self.agents, self.agent_selection, self.time = ["x", "o"], "x", 0
        for name in ("rewards", "_cumulative_rewards", "terminations", "truncations"):
            setattr(self, name, {"x": 0, "o": 0})
        self.infos = {"x": {}, "o": {}}

    def step(self, action):
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self.time += 1
        self.agent_selection = self.agents[self.time % 2]
        self.rewards = {"x": 0, "o": 0, self.agent_selection: self.time}
        self.terminations = dict.fromkeys(self.agents, self.time == self.moves)


class Aiming:
    """Unequal agents: two aim at a random target with Box actions, and one picks its sign."""

    def __init__(self):
        self.observation_spaces = {"wide": NUMBER, "plane": spaces.Box(-1, 1, (2,)), "sign": NUMBER}
        self.action_spaces = {
            "wide": spaces.Box(2, 10, (1,)),
            "plane": spaces.Box(-1, 1, (2,)),
            "sign": spaces.Discrete(3, start=-1),
        }

    def reset(self, *, seed=None, options=None):
        self.rng, self.time = np.random.default_rng(seed), 0
        return self._seen(), {}

    def _seen(self):
        self.target = self.rng.uniform(-0.8, 0.8, 2)
        return {"wide": self.target[:1], "plane": self.target, "sign": self.target[1:]}

    def step(self, actions):
        assert all(self.action_spaces[agent].contains(x) for agent, x in actions.items())
        self.heard, self.time = actions, self.time + 1
        rewards = {
            "wide": -abs((actions["wide"][0] - 6) / 4 - self.target[0]),
            "plane": -np.abs(actions["plane"] - self.target).mean(),
            "sign": -float(actions["sign"] != np.sign(self.target[1])),
        }
        return self._seen(), rewards, {"__all__": self.time == 2}, {}, {}


class Faulty(Leaving):
    """Fails at step 2 while the path `switch` exists, once a copy has begun `after` episodes."""

    def __init__(self, fault, switch=__file__, after=0, pids=None):
        super().__init__()
        self.fault, self.switch, self.left = fault, Path(switch), after
        if pids and "processes" in sys.argv[0]:
            child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
            for pid in (os.getpid(), child.pid):
                Path(pids, str(pid)).touch()

    def reset(self, seed=None, options=None):
        self.left -= 1
        return super().reset(seed)

    def step(self, actions):
        seen, rewards, *rest = super().step(actions)
        if self.time == 2 and self.left < 0 and self.switch.exists():
            match self.fault:
                case "raises":
                    raise KeyError("oops")
                case "dies":
                    os._exit(7)
                case "hangs":
                    time.sleep(600)
                case "reward":
                    rewards[2] = float("nan")
                case "nan":
                    seen[2] = [np.inf]
                case "shape":
                    seen[2] = [1, 2]
                case "old":
                    rest.pop()
        return seen, rewards, *rest
