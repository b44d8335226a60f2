"""One job of a study: train a run and measure it."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np

from lio.analysis.experiments import Experiment
from lio.analysis.pay import Rows
from lio.analysis.settling import still_moving
from lio.config.settings import Config
from lio.errors import RunError
from lio.runs.checkpoints import Checkpoints
from lio.runs.run import Run
from lio.studies import findings
from lio.studies.findings import Findings
from lio.training.train import train_into

_TABLES = ["config.yaml", "run.json", "metrics.csv"]
_MOST_AUDITED = 6  # agents, each of which needs up to four trials


def work(path: Path, config: Config, audit_steps: int, growth: int = 1) -> dict[str, str]:
    """A run that has not settled doubles its length, up to `growth` times the one it was given.

    Nobody reads a job's terminal, so its warnings go into the findings.
    """
    with warnings.catch_warnings(record=True) as caught:
        run, reached = config.run, max(Checkpoints(path).iterations(), default=0)
        for times in (2**k for k in range(growth.bit_length())):
            if times * run.iterations >= reached:  # or it was interrupted at a later length
                longer = config.updated("run", iterations=times * run.iterations, steps=None)
                files = trained(path, longer if times > 1 else config)
                if not np.any(still_moving(Experiment("", [Run(path)]))):
                    break
        found = _measured(path, audit_steps)
    remarks = dict.fromkeys(str(x.message) for x in caught if x.category is UserWarning)
    return files | {findings.NAME: findings.as_text(found._replace(warnings=[*remarks]))}


def trained(path: Path, config: Config) -> dict[str, str]:
    """Return the run's tables, because a job on Ray leaves no folder behind."""
    train_into(path, config)
    files = {name: (path / name).read_text("utf-8") for name in _TABLES}
    if config.alg.name == "exact_lio":
        from lio.inspection.vector_field import vector_field

        files["vector_field.csv"] = vector_field(config).to_csv(index=False, float_format="%.4g")
    return files


def _measured(path: Path, audit_steps: int) -> Findings:
    """Seeds differ in who takes which role, so pay is shown for the one with the median return."""
    from lio.inspection.audit import audit, named
    from lio.trained.saved import Saved

    saved = Saved(path)
    agents = saved.real_game.spec.names
    last = Run(path).metrics.query("iteration == iteration.max()")
    sound = last.dropna(subset="collective_return").sort_values("collective_return", kind="stable")
    if sound.empty:
        first = last["diverged_at"].min()
        raise RunError(f"every seed went non-finite, the first at iteration {first:,}")
    seed = int(sound["seed"].iloc[len(sound) // 2])
    pay, by_action, deals = _pay(saved, seed) if sound["incentives_given"].any() else ([], [], [])
    rows: Any = []
    if audit_steps:
        dealings = sum(sound.filter(regex=rf"^{x}_\d+$").to_numpy() for x in ("given", "received"))
        audited = np.argsort(-np.mean(dealings, axis=0), kind="stable")[:_MOST_AUDITED]
        table = audit(path, agents=sorted(audited.tolist()), steps=audit_steps)
        rows = named(table).to_dict("records")
    return Findings(saved.iteration, agents, seed, pay, by_action, audit_steps, rows, deals=deals)


def _pay(saved: Any, seed: int) -> tuple[Rows, Rows, Rows]:
    from lio.inspection.pay import PayMeter, action_names

    spec, meter = saved.real_game.spec, PayMeter(saved, saved.rows([seed])[0], None)
    flows, deals = meter.explained(pay := meter.at(saved.iteration))
    actions = [
        {"recipient": spec.names[j], "action": action_names(spec, j)[action]}
        | {"pay": float(pay.by_action[j, action])}
        for j, action in np.argwhere(np.isfinite(pay.by_action))
    ]
    return flows, actions, deals
