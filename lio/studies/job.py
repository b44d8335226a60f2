"""One job of a study: train a run and measure it."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np

from lio.config.settings import Config
from lio.runs.run import Run
from lio.studies import findings
from lio.studies.findings import Findings, Rows
from lio.training.train import train_into

_TABLES = ["config.yaml", "run.json", "metrics.csv"]


def work(path: Path, config: Config, audit_steps: int) -> dict[str, str]:
    """Nobody reads a job's terminal, so its warnings go into the findings."""
    with warnings.catch_warnings(record=True) as caught:
        files = trained(path, config)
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
    from lio.inspection.audit import audit
    from lio.trained.saved import Saved

    saved = Saved(path)
    agents = saved.real_game.spec.names
    last = Run(path).metrics.query("iteration == iteration.max()")
    sound = last.dropna(subset="collective_return").sort_values("collective_return", kind="stable")
    if sound.empty:
        return Findings(saved.iteration, agents, saved.seeds[0], [], [], audit_steps, [])
    seed = int(sound["seed"].iloc[len(sound) // 2])
    pay, by_action = _pay(saved, seed) if sound["incentives_given"].any() else ([], [])
    rows: Any = []
    if audit_steps:
        table = audit(path, steps=audit_steps)
        rows = table.assign(agent=[agents[k] for k in table["agent"]]).to_dict("records")
    return Findings(saved.iteration, agents, seed, pay, by_action, audit_steps, rows)


def _pay(saved: Any, seed: int) -> tuple[Rows, Rows]:
    from lio.inspection.pay import PayMeter, action_names

    spec = saved.real_game.spec
    paid, fined, by_action = PayMeter(saved, saved.rows([seed])[0], None).at(saved.iteration)
    pairs = [
        {"giver": spec.names[i] if i != j else "the designer", "recipient": spec.names[j]}
        | {"paid": float(paid[i, j]), "fined": float(fined[i, j])}
        for i, j in np.argwhere((paid > 0) | (fined > 0))
    ]
    actions = [
        {"recipient": spec.names[j], "action": action_names(spec, j)[action]}
        | {"pay": float(by_action[j, action])}
        for j, action in np.argwhere(np.isfinite(by_action))
    ]
    return pairs, actions
