"""Time acting and cross-play, after compiling.

python benchmarks/trained_agents.py results/er_2_1      (a run of 20 seeds)
"""

import statistics
import sys
import timeit

import numpy as np

import lio
from lio.inspection.crossplay import CrossPlay
from lio.trained.members import Members
from lio.trained.saved import Saved

agents = lio.load(sys.argv[1])

saved = Saved(sys.argv[1])
members = Members(saved.real_game, [(saved, saved.rows())])
crossplay = CrossPlay(saved.real_game, members, episodes=100, teams=4)
batch = np.zeros((4096, *agents.game.spec.observation_shape), np.float32)

for name, call, repeats in [
    ("one action", lambda: agents.compute_single_action(batch[0]), 1000),
    ("a batch of 4,096", lambda: agents.compute_actions(batch), 200),
    (f"{len(crossplay.lineups)} teams of 100 episodes", crossplay.table, 3),
]:
    call()
    print(
        f"{name}: {1e3 * statistics.median(timeit.repeat(call, number=1, repeat=repeats)):,.2f} ms"
    )
