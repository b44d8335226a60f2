"""A PettingZoo game: on a foggy night the ship needs the lamp, which costs the keeper oil."""

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv


class Lighthouse(ParallelEnv):
    def __init__(self, nights=5, oil=0.5):
        self.nights, self.oil = nights, oil
        self.possible_agents = ["keeper", "ship"]
        self.action_names = {"keeper": ["dark", "light"], "ship": ["wait", "sail"]}
        self.weather, self.choice = spaces.Discrete(2), spaces.Discrete(2)

    def observation_space(self, agent):
        return self.weather  # clear or foggy

    def action_space(self, agent):
        return self.choice

    def reset(self, seed=None, options=None):
        self.rng = np.random.default_rng(seed)
        self.agents, self.night = list(self.possible_agents), 0
        return self.next_night(), {agent: {} for agent in self.agents}

    def next_night(self):
        self.fog = int(self.rng.random() < 0.7)
        return dict.fromkeys(self.possible_agents, self.fog)

    def step(self, actions):
        safe = actions["keeper"] or not self.fog
        voyage = actions["ship"] * (3 if safe else -1)
        rewards = {"keeper": -self.oil * actions["keeper"], "ship": voyage}
        self.night += 1
        terminated = dict.fromkeys(self.agents, False)
        truncated = dict.fromkeys(self.agents, self.night == self.nights)
        infos = {agent: {} for agent in self.agents}
        if self.night == self.nights:
            self.agents = []
        return self.next_night(), rewards, terminated, truncated, infos
