"""Train the runs behind docs/lio_auto.md, and tabulate them.

python benchmarks/auto_results.py train [OUT]    (resumes; start one for each core)
python benchmarks/auto_results.py collect [OUT]  (writes results/lio_auto.csv)
python benchmarks/auto_results.py                (prints the tables from that file)

A run that is in that file is not trained again. Remove the file to repeat them all.
"""

import sys
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from reports import ROOT, Report

from lio.config.resolve import resolve

CONTROLS = ["no_incentives", "fixed_shares", "summed_reward"]
COLUMNS = ["collective_return", "incentives_given", "own_coin_share", "optimum", "success_above"]


class Game(NamedTuple):
    preset: str
    settings: dict[str, Any] = {}
    seeds: int = 20
    control_seeds: int = 10


def dilemma(reward: float, sucker: float, temptation: float, punishment: float) -> Game:
    table = [[[reward, reward], [sucker, temptation]], [[temptation, sucker], [punishment] * 2]]
    return Game("ipd", {"env.payoffs": table})


POT = {"env.factory": "public_goods:PublicGoods", "env.n_agents": 5, "env.growth": 3.4}
SPREAD = {"env.factory": "mpe2.simple_spread_v4:parallel_env", "env.max_steps": 25}
FORAGING = {"env.factory": "gymnasium:make", "env.max_steps": 50}
FORAGING["env.kwargs"] = {"id": "lbforaging:Foraging-5x5-2p-1f-v3", "disable_env_checker": True}
GAMES = {
    "cleanup_10x10": Game("cleanup_10x10", {}, 10, 2),
    "coin_4": Game("coin_4", {}, 10, 3),
    "coin_2": Game("coin_2"),
    "cleanup_7x7": Game("cleanup_7x7", {}, 10, 3),
    "er_10_5": Game("er_10_5", {}, 10, 3),
    **{name: Game(name) for name in ("er_2_1", "er_3_2", "er_5_3", "ipd", "stag_hunt")},
    "public_goods": Game("ipd", POT),
    "dilemma_small": dilemma(0.003, 0, 0.005, 0.001),
    "chicken_large": dilemma(3000, 1000, 4000, 0),
    "stag_hunt_risky": dilemma(4, 0, 3, 3),
    "simple_spread": Game("outside", SPREAD, 2, 2),
    "foraging": Game("outside", FORAGING, 2, 2),
}
DRIFTS = ["linear", "decay", "steps", "damped_cosine"]
# A game, and a change to `lio_auto`. Each has ten seeds.
VARIANTS = [
    *[("coin_2", {"env.reward_drift": drift}) for drift in DRIFTS],
    *[(game, {"alg.real_pay": True}) for game in ("coin_2", "ipd", "er_3_2")],
    ("coin_2", {"env.reward_drift": "decay", "alg.reward_memory": 1}),
    ("coin_2", {"alg.cost_growth": 0}),
    ("coin_2", {"alg.cost_weight": 0}),
    ("dilemma_small", {"alg.normalize_rewards": False}),
    ("er_3_2", {"alg.standardize_advantages": False}),
]
PPO = {"alg.learner": "ppo", "alg.episodes_per_update": 16, "alg.gamma": 0.99}
OUTSIDE_EPISODES = 4800  # for each seed of every method, on the games in Python


def runs() -> dict[tuple[str, str], tuple[str, dict[str, Any]]]:
    """Return each run's preset and settings, by its game and method, the method's own first."""
    wanted = [(name, "lio_auto", {}, game.seeds) for name, game in GAMES.items()]
    wanted += [(name, "ppo", {}, g.seeds) for name, g in GAMES.items() if g.preset == "outside"]
    wanted += [(name, "lio_auto", change, 10) for name, change in VARIANTS]
    wanted += [(name, c, {}, game.control_seeds) for name, game in GAMES.items() for c in CONTROLS]
    result = {}
    for name, method, change, seeds in wanted:
        game = GAMES[name]
        preset = f"{game.preset}/{method}"
        settings = game.settings | change | {"run.seeds": seeds, "run.first_seed": 1000}
        if method == "ppo":
            preset, settings = f"{game.preset}/no_incentives", settings | PPO
        if game.preset == "outside":
            steps = OUTSIDE_EPISODES * settings["env.max_steps"]
            settings |= {"run.steps": steps, "run.eval_steps": steps}
        label = "".join([method, *(f",{key.partition('.')[2]}={x}" for key, x in change.items())])
        result[name, label] = preset, settings | {"run.threads": 1}
    return result


def random_play(game: Game, episodes: int = 500) -> float:
    """Return the mean collective return of uniformly random actions."""
    from lio.assembly import build_game

    outside = build_game(resolve(game.preset, game.settings))
    copies, rng = outside.copies, np.random.default_rng(0)
    frames, total = copies.reset(np.arange(episodes)), 0.0
    while not frames.over.all():
        action = rng.integers(outside.spec.n_actions, size=frames.acts.shape)
        frames = copies.step(action, np.zeros((*action.shape, action.shape[1])))
        total += frames.reward.sum()
    return total / episodes


def show(table: pd.DataFrame) -> None:
    threshold = table["success_above"].mask(table["game"] == "cleanup_7x7", 35)
    table["succeeds"] = (table["collective_return"] > threshold).where(threshold.notna())
    table["pay_ratio"] = table["incentives_given"] / table["collective_return"].abs()
    summary = table.groupby(["game", "method"], sort=False).agg(
        seeds=("seed", "size"),
        steps=("env_steps", "max"),
        median=("collective_return", "median"),
        worst=("collective_return", "min"),
        succeed=("succeeds", "sum"),
        own_coin_share=("own_coin_share", "median"),
        pay_ratio=("pay_ratio", "median"),
    )
    print(summary.sort_index(level="game", sort_remaining=False).to_string(float_format="%.4g"))
    for name, game in GAMES.items():
        if game.preset == "outside":
            print(f"random play on {name}: {random_play(game):.4g}")


if __name__ == "__main__":
    sys.path.append(str(ROOT / "examples"))
    Report("lio_auto", runs(), COLUMNS).main(show)
