"""What follows when a fresh selfish learner acts for one agent, and the rest are frozen."""

import functools
from typing import Any

import pandas as pd
import tensorflow as tf

from lio.compute import shards
from lio.config.resolve import resolve
from lio.config.settings import Config
from lio.trained.saved import Saved
from lio.trained.seated import Seated
from lio.trained.seating import build_seated
from lio.training.length import with_length
from lio.training.trials import Trials

# A best response has the audited agents' kind of memory, so that it can do whatever they can.
_MEMORY = ["memory", "memory_units", "sees_previous_action", "sees_previous_reward"]


class BestResponse:
    def __init__(self, saved: Saved, seeds: list[int]) -> None:
        config, self.agents = _beside(saved, seeds), range(saved.real_game.spec.n_agents)
        game, method = build_seated(config, {agent: [saved] for agent in self.agents})
        assert isinstance(method, Seated)
        with tf.device(saved.device.name):
            self.acts = method.frozen_actor = tf.Variable(method.frozen_actor)
            self.pays = method.frozen_payer = tf.Variable(method.frozen_payer)
        initializer = functools.cache(functools.partial(shards.initializer, method))

        def start(rows: list[int]) -> Any:
            return initializer(len(rows))(tf.constant(rows))  # seed k meets the kth saved one

        self.trials = Trials(config, game, method, saved.device, start)

    def last_evaluation(self, pays: bool, deviator: int | None, steps: int) -> pd.DataFrame:
        self.acts.assign([[agent != deviator for agent in self.agents]])
        self.pays.assign([[pays for _ in self.agents]])
        return self.trials.last_evaluation(steps)


def _beside(saved: Saved, seeds: list[int]) -> Config:
    """Return a run of `no_incentives`, with the saved agents in every seat."""
    own = saved.config.as_dict()
    seat = {"runs": [str(saved.path)], "seeds": seeds, "draw": "seed"}
    keys = _MEMORY if own["alg"].get("memory") else []
    seats = dict.fromkeys(range(saved.real_game.spec.n_agents), seat)
    run = {key: own["run"][key] for key in ("compile", "eval_episodes", "final_eval_episodes")}
    sections = {
        "run": run | {"seeds": len(seeds), "iterations": 1},
        "env": own["env"] | {"reward_drift": None, "drift_iterations": None},
        "alg": {key: own["alg"][key] for key in keys} | {"name": "no_incentives", "seats": seats},
    }
    return with_length(resolve(sections, (), {"env": saved.config.factories.get("env")}))
