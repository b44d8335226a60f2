"""Two independent CartPoles as one PettingZoo game, on which PPO has a well-known result."""

import gymnasium
from pettingzoo import ParallelEnv


class CartPoles(ParallelEnv):
    possible_agents = ["left", "right"]

    def __init__(self):
        self.poles = {agent: gymnasium.make("CartPole-v1") for agent in self.possible_agents}

    def observation_space(self, agent):
        return self.poles[agent].observation_space

    def action_space(self, agent):
        return self.poles[agent].action_space

    def reset(self, seed=None, options=None):
        self.agents = list(self.possible_agents)
        seeds = [None if seed is None else 2 * seed + k for k in range(2)]
        begun = {a: self.poles[a].reset(seed=s) for a, s in zip(self.agents, seeds, strict=True)}
        return tuple({agent: begun[agent][k] for agent in begun} for k in range(2))

    def step(self, actions):
        results = {agent: self.poles[agent].step(actions[agent]) for agent in self.agents}
        self.agents = [agent for agent in self.agents if not any(results[agent][2:4])]
        return tuple({agent: results[agent][k] for agent in results} for k in range(5))
