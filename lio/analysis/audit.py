"""`lio audit`: what each agent would gain by acting otherwise, or by paying less."""

import io
import math
import os
import re
import tempfile
import warnings
from collections.abc import Sequence
from contextlib import redirect_stdout
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from lio.analysis.withholding import Withholding
from lio.config.resolve import resolve
from lio.errors import InputError
from lio.runs.folder import claim
from lio.runs.run import Run
from lio.trained.saved import Saved
from lio.training.train import train_in

DEFAULT_STEPS = (200_000, 1_000_000)  # the audited run's own length, kept within these
_CUTS = {"halved": 0.5, "stopped": 0.0}
# A best response has the audited agents' kind of memory, so that it can do whatever they can.
_MEMORY = ["memory", "memory_units", "sees_previous_action", "sees_previous_reward"]


def audit(
    run: str | os.PathLike[str],
    *,
    agents: Sequence[int] | None = None,
    steps: int | None = None,
    iteration: int | None = None,
    method: Any = None,
    game: Any = None,
) -> pd.DataFrame:
    """Return a row for each seed and agent, with the others' incentives on and with them off.

    An agent's `payoff` is its return, plus what it receives, less what it is charged. `gain` is
    how much more it gets once a fresh learner has chosen its actions for `steps` game steps, and
    `group_loss` is how far the collective return then falls. An agent that is charged for its pay
    also has rows in which that pay is halved and stopped, while everyone learns for `steps` more.
    `method` and `game` are as for `lio.load`.
    """
    if steps is not None and not (isinstance(steps, int) and steps > 0):
        raise InputError(f"steps must be a whole number above 0, not {steps!r}")
    saved = Saved(run, iteration, {"alg": method, "env": game})
    seats = range(saved.real_game.spec.n_agents)
    agents = list(dict.fromkeys(seats if agents is None else agents))
    if not agents or any(agent not in seats for agent in agents):
        raise InputError(f"the agents of {saved.path} are 0 to {seats[-1]}; got {agents}")
    trials, tables = _Trials(saved, steps), []
    as_trained = {key: trials.last_evaluation(None, key) for key in ("on", "off")}
    for incentives, together in as_trained.items():
        for agent in agents:
            print(f"training a best response of agent {agent}, incentives {incentives}", flush=True)
            deviated = trials.last_evaluation(agent, incentives)
            tables.append(_rows(trials.seeds, agent, incentives, together, deviated))

    # A seat that was frozen in the audited run pays by another run's method.
    frozen = [k for k, seat in saved.config.alg.seats.items() if not seat.learning]
    charged = [k for k in agents if k not in frozen and as_trained["on"][f"charged_{k}"].any()]
    if charged:
        withholding = Withholding(saved, trials.steps)
        in_full = withholding.last_evaluation()
        for (cut, share), agent in product(_CUTS.items(), charged):
            print(f"training on, with the pay of agent {agent} {cut}", flush=True)
            deviated = withholding.last_evaluation(agent, share)
            tables.append(_rows(trials.seeds, agent, cut, in_full, deviated))
    return pd.concat(tables, ignore_index=True)


def _rows(
    seeds: list[int], agent: int, incentives: str, together: pd.DataFrame, deviated: pd.DataFrame
) -> pd.DataFrame:
    before, after = (rows[f"net_return_{agent}"] for rows in (together, deviated))
    columns = {
        "seed": seeds,
        "agent": agent,
        "incentives": incentives,
        "payoff": before,
        "gain": after - before,
        "collective_return": together["collective_return"],
        "group_loss": together["collective_return"] - deviated["collective_return"],
    }
    return pd.DataFrame(columns)


class _Trials:
    """Runs of `no_incentives` beside the audited agents, with a learner acting for at most one."""

    def __init__(self, saved: Saved, steps: int | None) -> None:
        self.saved, self.spec = saved, saved.real_game.spec
        self.seeds = [saved.seeds[row] for row in saved.rows()]
        played = int(saved.arrays["episodes"].max()) * self.spec.max_steps
        self.steps = steps or min(max(played, DEFAULT_STEPS[0]), DEFAULT_STEPS[1])

    def last_evaluation(self, deviator: int | None, incentives: str) -> pd.DataFrame:
        own = self.saved.config.as_dict()
        seat = {
            "runs": [str(self.saved.path)],
            "seeds": self.seeds,
            "iteration": self.saved.iteration,
            "draw": "seed",
            "pays": incentives == "on",
        }
        alg = {key: own["alg"][key] for key in _MEMORY if key in own["alg"]}
        seats = {k: seat | {"acts": k != deviator} for k in range(self.spec.n_agents)}
        run = {key: own["run"][key] for key in ("compile", "eval_episodes", "final_eval_episodes")}
        sections = {
            "run": run | {"seeds": len(self.seeds)},  # so its seed k meets the kth audited seed
            "env": own["env"] | {"reward_drift": None, "drift_iterations": None},
            "alg": alg | {"name": "no_incentives", "seats": seats},
        }
        config = resolve(sections, (), {"env": self.saved.config.factories.get("env")})
        batch = config.alg.episodes(self.spec.max_steps) * self.spec.max_steps
        length = 1 if deviator is None else math.ceil(self.steps / batch)
        config = config.updated("run", iterations=length, eval_every=length, keep_every=length)
        with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings():
            warnings.filterwarnings("ignore", re.escape(str(self.saved.path)))  # given already
            with claim(Path(scratch), resume=False) as folder, redirect_stdout(io.StringIO()):
                train_in(folder, config.completed())
            return Run(scratch).metrics.tail(len(self.seeds)).reset_index(drop=True)
