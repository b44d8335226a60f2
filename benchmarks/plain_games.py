"""Three games in plain Python, one episode at a time, for `game_speed.py` to compare with.

Each starts from a compiled game's state and takes the same random numbers, so both must agree.
A step returns the rewards and the observations. `CoinEnv` offers Coin as a PettingZoo game, for
`outside_games.py`.
"""

import random
from types import SimpleNamespace

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv

from lio.env.grid import maps as field_maps


class Coin:
    moves = [(1, 0), (-1, 0), (0, -1), (0, 1)]

    def __init__(self, game, state):
        self.size, self.owner = game.size, state.owner
        self.agents = [self.place(cell) for cell in state.position]
        self.coin = self.place(state.coin)

    def place(self, cell):
        return cell % self.size, cell // self.size

    def step(self, actions, noise):
        n, size = len(actions), self.size
        rewards, taken = [0.0] * n, False
        for i, action in enumerate(actions):
            row, column = (a + b for a, b in zip(self.agents[i], self.moves[action], strict=True))
            if 0 <= row < size and 0 <= column < size:
                self.agents[i] = row, column
            if self.agents[i] == self.coin:
                taken = True
                rewards[i] += 1
                if i != self.owner:
                    rewards[self.owner] -= 2
        if taken:
            cell = self.coin[1] * size + self.coin[0] + 1 + int(noise[0] * (size**2 - 1))
            self.coin, self.owner = self.place(cell % size**2), int(noise[1] * n)
        return rewards, [self.observe(i) for i in range(n)]

    def observe(self, i):
        planes = np.zeros((4, self.size, self.size), np.float32)
        for j, (row, column) in enumerate(self.agents):
            planes[int(j != i), column, row] += 1
        planes[2 + (self.owner != i), self.coin[1], self.coin[0]] = 1
        return planes.ravel()


class CoinEnv(ParallelEnv):
    """`Coin` for two agents as a PettingZoo environment, for `outside_games.py`."""

    possible_agents = ["red", "blue"]
    max_steps = 150

    def observation_space(self, agent):
        return spaces.Box(0, 1, (36,))

    def action_space(self, agent):
        return spaces.Discrete(4)

    def reset(self, seed=None, options=None):
        self.rng, self.steps, self.agents = random.Random(seed), 0, list(self.possible_agents)
        *position, coin = self.rng.sample(range(9), 3)
        start = SimpleNamespace(position=position, coin=coin, owner=self.rng.randrange(2))
        self.game = Coin(SimpleNamespace(size=3), start)
        seen = {agent: self.game.observe(i) for i, agent in enumerate(self.agents)}
        return seen, {agent: {} for agent in seen}

    def step(self, actions):
        agents, noise = self.agents, (self.rng.random(), self.rng.random())
        rewards, seen = self.game.step([actions[agent] for agent in agents], noise)
        self.steps += 1
        over = self.steps == self.max_steps
        self.agents = [] if over else agents
        return (
            dict(zip(agents, seen, strict=True)),
            dict(zip(agents, rewards, strict=True)),
            dict.fromkeys(agents, False),
            dict.fromkeys(agents, over),
            {agent: {} for agent in agents},
        )


class TagHarvest:
    rows, columns = 9, 25
    ways = [(0, 0), (1, 0), (-1, 0), (0, -1), (0, 1)]
    nearby = [(r, c) for r in range(-2, 3) for c in range(-2, 3) if 0 < abs(r) + abs(c) <= 2]
    growth = [0, 0.01, 0.01, 0.05, 0.05] + [0.1] * 8

    def __init__(self, game, state):
        self.agents = [divmod(cell, self.columns) for cell in state.position]
        self.frozen = list(state.frozen)
        self.apples = {divmod(k, self.columns) for k, apple in enumerate(state.apples) if apple}

    def step(self, actions, noise):
        n, cells = len(actions), self.rows * self.columns
        rewards, self.neighbours = [0.0] * n, [[] for _ in actions]
        for i in sorted(range(n), key=lambda i: noise[cells + i]):
            if self.frozen[i]:
                self.frozen[i] -= 1
            else:
                rewards[i] = self.turn(i, actions[i]) - 0.01
        for column in range(self.columns):
            for row in range(self.rows):
                if (row, column) not in self.apples:
                    count = sum((row + r, column + c) in self.apples for r, c in self.nearby)
                    if noise[row * self.columns + column] < self.growth[count]:
                        self.apples.add((row, column))
        return rewards, [self.observe(i) for i in range(n)]

    def turn(self, i, action):
        row, column = self.agents[i]
        gaps = {j: (r - row, c - column) for j, (r, c) in enumerate(self.agents) if j != i}
        self.neighbours[i] = [j for j, (r, c) in gaps.items() if max(abs(r), abs(c)) <= 3]
        down, right = self.ways[action if action < 5 else action - 4]
        if action >= 5:
            for j, (r, c) in gaps.items():
                if 0 <= r * down + c * right <= 3 and abs(r * right + c * down) <= 2:
                    self.frozen[j] = self.frozen[j] or 25
            return 0
        if 0 <= row + down < self.rows and 0 <= column + right < self.columns:
            self.agents[i] = row + down, column + right
        eats = self.agents[i] in self.apples
        self.apples.discard(self.agents[i])
        return eats

    def observe(self, i):
        planes, (row, column) = np.zeros((4, 7, 7), np.float32), self.agents[i]
        if self.frozen[i]:
            return planes.ravel()
        planes[0, 3, 3] = 1
        for r in range(row - 3, row + 4):
            for c in range(column - 3, column + 4):
                if not (0 <= r < self.rows and 0 <= c < self.columns):
                    planes[1, c - column + 3, r - row + 3] = 1
                elif (r, c) in self.apples:
                    planes[2, c - column + 3, r - row + 3] = 1
        for j, (r, c) in enumerate(self.agents):
            if j != i and not self.frozen[j] and max(abs(r - row), abs(c - column)) <= 3:
                planes[3, c - column + 3, r - row + 3] += 1
        return planes.ravel()


class SSDHarvest:
    ahead = [(-1, 0), (0, 1), (1, 0), (0, -1)]
    nearby = [(r, c) for r in (-1, 0, 1) for c in (-1, 0, 1) if r or c]
    growth = [0, 0.005, 0.02] + [0.05] * 6
    colours = [(0, 0, 255), (2, 81, 154), (204, 0, 204), (216, 30, 54), (254, 151, 0)]

    def __init__(self, game, state):
        cells = {
            (r, c): s for r, row in enumerate(field_maps.SSD_HARVEST) for c, s in enumerate(row)
        }
        self.walls = {cell for cell, symbol in cells.items() if symbol == "@"}
        self.orchard = [cell for cell, symbol in cells.items() if symbol == "A"]
        self.apples, self.facing = set(self.orchard), list(state.facing)
        self.agents = [divmod(cell, 38) for cell in state.position]

    def step(self, actions, noise):
        n, rewards = len(actions), [0.0] * len(actions)
        self.move(actions, noise[len(self.orchard) :])
        for i, cell in enumerate(self.agents):
            rewards[i] += cell in self.apples
            self.apples.discard(cell)
            if actions[i] == 7:
                rewards[i] -= 1
                for j in self.struck_by(i):
                    rewards[j] -= 50
        self.apples |= {
            (row, column)
            for (row, column), draw in zip(self.orchard, noise, strict=False)
            if (row, column) not in self.apples
            and (row, column) not in self.agents
            and draw
            < self.growth[sum((row + r, column + c) in self.apples for r, c in self.nearby)]
        }
        self.neighbours = [
            [
                j
                for j, (r, c) in enumerate(self.agents)
                if j != i and max(abs(r - a), abs(c - b)) <= 7
            ]
            for i, (a, b) in enumerate(self.agents)
        ]
        drawn = dict.fromkeys(self.walls, (180, 180, 180)) | dict.fromkeys(self.apples, (0, 255, 0))
        drawn |= zip(self.agents, self.colours, strict=True)
        return rewards, [self.observe(i, drawn) for i in range(n)]

    def move(self, actions, order):
        targets = {}
        for i in sorted(range(len(actions)), key=lambda i: order[i]):
            if actions[i] < 4:
                down, right = self.ahead[(self.facing[i] + [3, 1, 0, 2][actions[i]]) % 4]
                cell = self.agents[i][0] + down, self.agents[i][1] + right
                if cell not in self.walls and cell not in targets.values():
                    targets[i] = cell
            self.facing[i] = (self.facing[i] + (actions[i] == 5) - (actions[i] == 6)) % 4
        holders = {cell: i for i, cell in enumerate(self.agents)}
        while blocked := [
            i
            for i, cell in targets.items()
            if cell in holders and targets.get(holders[cell]) in (None, self.agents[i])
        ]:
            targets = {i: cell for i, cell in targets.items() if i not in blocked}
        self.agents = [targets.get(i, cell) for i, cell in enumerate(self.agents)]

    def struck_by(self, i):
        down, right = self.ahead[self.facing[i]]
        for r, c in [(down, right), (right, -down), (-right, down)]:
            for k in range(5):
                cell = self.agents[i][0] + r + k * down, self.agents[i][1] + c + k * right
                if cell in self.agents:
                    yield self.agents.index(cell)
                if cell in self.agents or cell in self.walls:
                    break

    def observe(self, i, drawn):
        view, (row, column) = np.zeros((15, 15, 3), np.float32), self.agents[i]
        for r in range(15):
            for c in range(15):
                if colour := drawn.get((row + r - 7, column + c - 7)):
                    view[r, c] = colour
        return np.rot90(view, -self.facing[i]) / 255
