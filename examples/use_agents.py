"""Load trained agents, and ask what they do and what they pay for.

python examples/use_agents.py results/quick [SEED]

A giver that has taught its partner often stops paying, so seeds differ.
"""

import sys

import numpy as np

import lio

agents = lio.load(sys.argv[1], *map(int, sys.argv[2:]))
start = np.float32([0, 1, 0, 0, 1, 0, 0])  # Escape Room: both at the start, nothing given yet
names = agents.game.spec.action_names

for agent in range(2):
    action, _, extras = agents.compute_single_action(start, agent, explore=False, full_fetch=True)
    print(
        f"agent {agent} goes to the {names[action]}, with p = {np.exp(extras['action_logp']):.2f}"
    )

for action, name in enumerate(names):
    incentives = agents.compute_incentives([start, start], [action, action])
    print(f"for the {name}, 0 pays {incentives[0, 1]:.2f} and 1 pays {incentives[1, 0]:.2f}")

agents.policy_model(0).summary()
