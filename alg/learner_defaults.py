"""The values that `alg.learner=NAME` brings. They override a game's, and yield to the user's.

The two plain learners of the paper bring none, because its authors set theirs game by game.
"""

from typing import Any

_NO_RANDOM_ACTIONS = {"epsilon_start": 0.0, "epsilon_end": 0.0}

LEARNERS: dict[str, dict[str, Any]] = {
    # One setting for all games. It names every key that a game's preset may set.
    "shared": {
        **_NO_RANDOM_ACTIONS,
        "episodes_per_update": 1,
        "batch_steps": 600,
        "normalize_observations": True,
        "normalize_rewards": True,
        "policy_layers": (32, 32),
        "conv_filters": 0,
        "weight_init": "small_output",
        "ppo_epochs": 2,
        "gamma": 0.97,
        "gae_lambda": 0.85,
        "standardize_advantages": True,
        "deviation_floor": 0.05,
        "entropy_coeff": 0.012,
        "lr_actor": 1e-3,
        "lr_critic": 1e-3,
        "epsilon_iterations": 1000.0,
        "target_rate": 0.02,
    },
    # Its rates are the winners of sweeps/ppo_cartpoles.yaml.
    "ppo": {
        **_NO_RANDOM_ACTIONS,
        "episodes_per_update": 10,
        "standardize_advantages": True,
        "ppo_epochs": 10,
        "lr_actor": 1.5e-3,
        "lr_critic": 1e-2,
        "entropy_coeff": 0.01,
    },
    # As in MATE's and DRIVE's experiments.
    "monte_carlo": {
        **_NO_RANDOM_ACTIONS,
        "episodes_per_update": 10,
        "policy_layers": (64, 64),
        "hidden_activation": "elu",
        "weight_init": "fan_in",
        "lr_actor": 1e-3,
        "lr_critic": 1e-3,
        "max_grad_norm": 1.0,
        "entropy_coeff": 0.0,
    },
}

# The keys that only some learners read.
KEYS_OF_LEARNERS = {
    ("shared",): ["minibatches", "rare_below", "barrier_weight"],
    ("shared", "ppo"): ["ppo_epochs", "ppo_clip", "gae_lambda"],
    ("shared", "ppo", "monte_carlo"): [
        "max_grad_norm",
        "standardize_advantages",
        "deviation_floor",
    ],
    ("shared", "ppo", "monte_carlo", "actor_critic"): ["lr_critic"],
    ("actor_critic",): ["target_rate"],
}
