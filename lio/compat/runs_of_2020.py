"""Run folders of the 2020 program (config.json and log.csv), read in this project's units."""

import json
import warnings
from pathlib import Path
from typing import Any

import pandas as pd

from lio.alg.registry import METHODS
from lio.compat.config_of_2020 import game_of, method_of
from lio.errors import RunError
from lio.files.tables import read_table

_COLUMNS = {
    "reward_env": "return",
    "reward_total": "net_return",
    "given": "given",
    "received": "received",
    "n_lever": "lever",
    "n_door": "door",
    "waste_cleared": "waste_cleared",
    "r-lever": "received_lever",
    "r-start": "received_start",
    "r-door": "received_door",
    "r_riverside": "received_riverside",
    "r_beam": "received_firing",
    "r_cleared": "received_clearing",
}


def is_legacy(folder: Path) -> bool:
    return (folder / "config.json").exists() and not (folder / "run.json").exists()


class LegacyRun:
    """Has the attributes of a `Run`."""

    def __init__(self, path: Path) -> None:
        self.path, self.table = path, path / "log.csv"
        try:
            source = json.loads((path / "config.json").read_bytes())
            self.method, game = method_of(source), game_of(source)
            self.label = METHODS[self.method].label
            self.metrics = _metrics(self.table, source)
            self.record: dict[str, Any] = {
                "game": _facts(game, source["env"]),
                "source_hash": "2020",
            }
        except RunError:
            raise
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise RunError(f"{path} is not a run of the 2020 program: {error!r}") from None
        # The `main` section holds only seeds and names.
        self.config: dict[str, dict[str, Any]] = {
            f"2020 {name}": values for name, values in source.items() if name != "main"
        }
        self.finished = bool(self.metrics["logged_episode"].max() >= source["alg"]["n_episodes"])


def _metrics(path: Path, config: dict[str, Any]) -> pd.DataFrame:
    agents, game = range(config["env"]["n_agents"]), game_of(config)
    names = [f"A{k + 1}_{old}" for k in agents for old in _COLUMNS]
    log = read_table(path, ["episode", "step_train"], names=names)
    _refuse_missing_columns(path, log, config)
    # Outside Cleanup, LIO's `episode` counts iterations. The prisoner's dilemma is logged per step.
    doubled = "lio" in config and not game.startswith("cleanup")
    scale = config["env"]["max_steps"] if game == "ipd" else 1
    if method_of(config).endswith("_d") and "A1_reward_env" not in log and "A1_given" not in log:
        warnings.warn(f"{path} logs no gifts, so its returns may include them", stacklevel=2)

    columns = {
        "seed": int(config["main"]["seed"]),
        "iteration": log["step_train"],
        "episodes": log["episode"] * (1 + doubled),
        "logged_episode": log["episode"],
        "diverged_at": 0,
    }
    renamed = {"step": "env_steps", "time": "seconds", "steps_per_eps": "episode_length"}
    columns |= {new: log[old] for old, new in renamed.items() if old in log}
    for k in agents:
        own = {"given": 0 * log["episode"], "received": 0 * log["episode"]}
        for old, new in _COLUMNS.items():
            if f"A{k + 1}_{old}" in log:
                own[new] = scale * log[f"A{k + 1}_{old}"]
        if "return" not in own:
            own["return"] = own["net_return"] - own["received"] + own["given"]
        columns |= {f"{name}_{k}": values for name, values in own.items()}
    table = pd.DataFrame(columns)
    return table.assign(
        collective_return=sum(table[f"return_{k}"] for k in agents),
        incentives_given=sum(table[f"given_{k}"] for k in agents),
    )


def _refuse_missing_columns(path: Path, log: pd.DataFrame, config: dict[str, Any]) -> None:
    """Only a method that pays nothing may lack the columns of pay, which then count as 0."""
    agents, method = range(1, config["env"]["n_agents"] + 1), method_of(config)
    needed = {old for old in _COLUMNS if any(f"A{k}_{old}" in log for k in agents)}
    if method.startswith("lio") or method.endswith("_c") or needed & {"given", "received"}:
        needed |= {"given", "received"}
    if "reward_env" not in needed:
        needed.add("reward_total")
    for column in sorted({f"A{k}_{old}" for k in agents for old in needed} - set(log.columns)):
        raise RunError(
            f"{path} (seed {config['main']['seed']}) has no column {column!r}; "
            "if it was renamed, give it that name again"
        )


def _facts(game: str, env: dict[str, Any]) -> dict[str, float | None]:
    if game == "ipd":
        return {"optimum": -2 * env["max_steps"], "success_above": -2.2 * env["max_steps"]}
    if game == "er_2_1" and not env.get("randomize"):
        optimum = 10 * (env["n_agents"] - env["min_at_lever"]) - env["min_at_lever"]
        return {"optimum": optimum, "success_above": optimum - 0.05 * abs(optimum)}
    return {"success_above": 30 if game == "cleanup_7x7" else None}
