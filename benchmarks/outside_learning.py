"""Train LIO on games written elsewhere, and play the loaded agents in the bare environments.

python benchmarks/outside_learning.py [GAME ...]    (default: all four; runs go to results/outside)
"""

import sys
from typing import Any

import numpy as np
from mpe2 import simple_speaker_listener_v4, simple_spread_v4
from pettingzoo.classic.tictactoe import tictactoe

import lio

EPISODES = 300
COMMON = {"run.seeds": 1, "run.iterations": 250, "run.eval_every": 50, "alg.max_incentive": 0.1}
SPREAD = {"env.max_steps": 25, "alg.policies": {"*": "all"}}
CONTINUOUS = {"env.kwargs": {"continuous_actions": True}, "alg.lr_actor": 2e-4}
GAMES: dict[str, tuple[Any, dict[str, Any]]] = {
    "spread": (simple_spread_v4, SPREAD | {"alg.lr_actor": 5e-4}),
    "spread_continuous": (simple_spread_v4, SPREAD | CONTINUOUS),
    "speaker_listener": (simple_speaker_listener_v4, {"env.max_steps": 25, "alg.lr_actor": 3e-4}),
    "tictactoe": (tictactoe, {"env.max_steps": 9, "alg.lr_actor": 1e-2}),
}


def returns(env: Any, agents: Any, trained: list[str]) -> np.ndarray:
    """[episode, agent]. Agents that are not among `trained` play at random."""
    result = np.zeros((EPISODES, len(env.possible_agents)))
    for episode in range(EPISODES):
        env.reset(seed=episode)
        for turn, agent in enumerate(env.agent_iter()):
            seen, reward, terminated, truncated, _ = env.last()
            result[episode, env.possible_agents.index(agent)] += reward
            space, seed = env.action_space(agent), 1000 * episode + turn
            if terminated or truncated:
                env.step(None)
            elif agent in trained:
                env.step(agents.compute_single_action(seen, agent, seed=seed))
            else:
                space.seed(seed)
                env.step(space.sample(seen["action_mask"] if isinstance(seen, dict) else None))
    return result


def main() -> None:
    for name in sys.argv[1:] or GAMES:
        module, settings = GAMES[name]
        factory = getattr(module, "parallel_env", module.env)
        out = f"results/outside/{name}"
        agents = lio.load(
            lio.train("outside", COMMON | settings, out=out, resume=True, game=factory).path
        )
        env = module.env(**settings.get("env.kwargs", {}))
        # Tic-tac-toe sums to zero, so there the first player meets a random opponent.
        counted = env.possible_agents[: 1 if module is tictactoe else None]
        for label, trained in [("random", []), ("trained", counted)]:
            each = returns(env, agents, trained)[:, : len(counted)].sum(axis=1)
            print(
                f"{name}, {label}: {each.mean():.2f} ± {each.std() / EPISODES**0.5:.2f}", flush=True
            )


if __name__ == "__main__":
    main()
