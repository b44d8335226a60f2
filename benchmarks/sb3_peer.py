"""Stable-Baselines3's PPO on our exported Coin, timed beside our own PPO on one core.

python benchmarks/sb3_peer.py      (needs `pip install stable-baselines3`)

It has that preset's networks, batch and epochs. Its two agents share one policy, as is usual with
this library; that is the same arithmetic as two policies, in fewer calls.
"""

import os
import tempfile
import time
from pathlib import Path

import numpy as np
import torch
from speed import measure
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv

import lio
from lio.config.resolve import resolve

PRESET, LEARNER, UPDATES = "coin_2/no_incentives", "alg.learner=ppo", 10


class Seats(VecEnv):
    """Each agent of each copy of the game is one of the library's environments."""

    def __init__(self, copies):
        self.games = [lio.parallel_env(PRESET) for _ in range(copies)]
        self.names, first = self.games[0].possible_agents, self.games[0]
        spaces = first.observation_space(self.names[0]), first.action_space(self.names[0])
        super().__init__(copies * len(self.names), *spaces)

    def reset(self):
        return np.array([seen for game in self.games for seen in game.reset()[0].values()])

    def step_async(self, actions):
        self.actions = actions.reshape(len(self.games), -1).tolist()

    def step_wait(self):
        each = zip(self.games, self.actions, strict=True)
        results = [game.step(dict(zip(self.names, own, strict=True))) for game, own in each]
        seen, rewards = (np.array([x for r in results for x in r[k].values()]) for k in (0, 1))
        if self.games[0].agents:
            return seen, rewards, np.zeros(len(seen), bool), [{} for _ in seen]
        infos = [{"terminal_observation": last, "TimeLimit.truncated": True} for last in seen]
        return self.reset(), rewards, np.ones(len(seen), bool), infos

    def get_attr(self, name, indices=None):
        return [getattr(self.games[0], name)] * self.num_envs

    def env_is_wrapped(self, wrapper, indices=None):
        return [False] * self.num_envs

    close = set_attr = env_method = None  # PPO calls none of these


def their_speed():
    config = resolve(PRESET, [LEARNER])
    alg, steps = config.alg, config.env.max_steps
    seats = Seats(alg.episodes_per_update)
    batch = steps * seats.num_envs
    networks = {"net_arch": list(alg.policy_layers), "activation_fn": torch.nn.ReLU}
    same = {"n_steps": steps, "batch_size": batch, "n_epochs": alg.ppo_epochs, "gamma": alg.gamma}
    model = PPO("MlpPolicy", seats, alg.lr_actor, **same, policy_kwargs=networks, device="cpu")
    model.learn(batch)  # this compiles the game
    began = time.perf_counter()
    model.learn(UPDATES * batch)
    return UPDATES * steps * len(seats.games) / (time.perf_counter() - began)


if __name__ == "__main__":
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    torch.set_num_threads(1)
    theirs = their_speed()
    with tempfile.TemporaryDirectory() as scratch:
        settings = "run.seeds=1 run.iterations=300"
        ours = measure(PRESET, 1, f"{LEARNER} {settings}", Path(scratch, "run"), Path(scratch))[
            "real game steps a second"
        ]
    print(f"game steps a second: lio {ours:,.0f}, theirs {theirs:,.0f}, {ours / theirs:.0f} times")
