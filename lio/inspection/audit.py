"""`lio audit`: what each agent would gain by acting otherwise, or by paying less."""

import functools
import os
import warnings
from collections.abc import Sequence
from itertools import product
from typing import Any

import pandas as pd

from lio.compat.checkpoints import changes_on_resuming
from lio.errors import InputError
from lio.inspection.best_response import BestResponse
from lio.inspection.withholding import Withholding
from lio.trained.saved import Saved
from lio.training.interrupts import interrupts_kept

DEFAULT_STEPS = (200_000, 1_000_000)  # the audited run's own length, kept within these
_CUTS = {"halved": 0.5, "stopped": 0.0}
_SAVING = 0.1  # of its pay; a giver that gains more by a cut may only be ahead of its recipients
_PATIENCE = 4  # times the steps, for which such a cut is then tried
_TRIFLE = 0.01  # of what the largest giver pays


@interrupts_kept()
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
    also has rows in which that pay is halved and stopped, while everyone learns for `steps` more,
    or for four times as many if the cut gains. `method` and `game` are as for `lio.load`.
    """
    if steps is not None and not (isinstance(steps, int) and steps > 0):
        raise InputError(f"steps must be a whole number above 0, not {steps!r}")
    saved = Saved(run, iteration, {"alg": method, "env": game})
    seats = range(saved.real_game.spec.n_agents)
    agents = list(dict.fromkeys(seats if agents is None else agents))
    if not agents or any(agent not in seats for agent in agents):
        raise InputError(f"the agents of {saved.path} are 0 to {seats[-1]}; got {agents}")
    rows, tables = saved.rows(), []
    played = int(saved.arrays["episodes"].max()) * saved.real_game.spec.max_steps
    steps = steps or min(max(played, DEFAULT_STEPS[0]), DEFAULT_STEPS[1])
    seeds = [saved.seeds[row] for row in rows]

    responses = BestResponse(saved, seeds)
    as_trained = {key: responses.last_evaluation(key == "on", None, 0) for key in ("on", "off")}
    for incentives, agent in product(as_trained, agents):
        print(f"training a best response of agent {agent}, incentives {incentives}", flush=True)
        deviated = responses.last_evaluation(incentives == "on", agent, steps)
        tables.append(_rows(seeds, agent, incentives, as_trained[incentives], deviated))

    # A seat that was frozen in the audited run pays by another run's method.
    frozen = [k for k, seat in saved.config.alg.seats.items() if not seat.learning]
    paying = as_trained["on"].filter(regex=r"^charged_\d+$").abs().max().to_numpy()
    charged = [k for k in agents if k not in frozen and paying[k] > _TRIFLE * paying.max()]
    if charged:
        for change in changes_on_resuming(saved.arrays):
            warnings.warn(f"in the rows `halved` and `stopped`, the run {change}", stacklevel=2)
        withholding = Withholding(saved, rows)
        trial = functools.cache(withholding.last_evaluation)
        for cut, agent in product(_CUTS, charged):
            print(f"training on, with the pay of agent {agent} {cut}", flush=True)
            for length in (steps, _PATIENCE * steps):
                outcomes = trial(1, None, length), trial(_CUTS[cut], agent, length)
                compared = _rows(seeds, agent, cut, *outcomes)
                if not (compared["gain"] > _SAVING * paying[agent]).any():
                    break
            tables.append(compared)
    table = pd.concat(tables, ignore_index=True)
    table.attrs["agents"] = saved.real_game.spec.names
    return table


def named(table: pd.DataFrame) -> pd.DataFrame:
    """Return an audit with its agents' names in place of their numbers."""
    return table.assign(agent=[table.attrs["agents"][k] for k in table["agent"]])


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
