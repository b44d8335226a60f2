"""A slow commons in physical units: mills dump waste, and the water that all draw slowly spoils.

cd examples && lio train --config outside/no_incentives env.factory=river:River env.max_steps=60

Dumping saves a mill $400 on the day. Over the following weeks it costs each mill $350.
"""

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv

CLEAN, PER_LOAD = 80.0, 5.0  # mg/L of dissolved solids
FLUSHED = 0.05  # the share of the excess that the river carries off in a day
PROFIT, SAVING, FILTERING = 12_000.0, 400.0, 3.5  # $ a day; the last for each mg/L of excess


class River(ParallelEnv):
    def __init__(self, mills=3, days=60):
        self.possible_agents, self.days = [f"mill_{k}" for k in range(mills)], days
        self.gauges = spaces.Box(0, np.inf, (2,))  # mg/L, and the air pressure in Pa
        self.choice = spaces.Discrete(2)
        self.action_names = ["treat", "dump"]

    def observation_space(self, agent):
        return self.gauges

    def action_space(self, agent):
        return self.choice

    def reset(self, seed=None, options=None):
        self.rng, self.agents = np.random.default_rng(seed), list(self.possible_agents)
        self.solids, self.day = CLEAN, 0
        return self.readings(), {agent: {} for agent in self.agents}

    def readings(self):
        reading = np.array([self.solids, self.rng.normal(101_325, 600)], np.float32)
        return dict.fromkeys(self.possible_agents, reading)

    def step(self, actions):
        profit = PROFIT - FILTERING * (self.solids - CLEAN)
        rewards = {agent: profit + SAVING * actions[agent] for agent in self.agents}
        self.solids += PER_LOAD * sum(actions.values()) - FLUSHED * (self.solids - CLEAN)
        self.day += 1
        terminated = dict.fromkeys(self.agents, False)
        truncated = dict.fromkeys(self.agents, self.day == self.days)
        infos = {agent: {} for agent in self.agents}
        if self.day == self.days:
            self.agents = []
        return self.readings(), rewards, terminated, truncated, infos
