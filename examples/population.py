"""Play a batch of games, with members of a population drawn at random for each seat.

python examples/population.py results/quick [RUN ...]

`lio crossplay RUN...` does this for every pair, and draws it.
"""

import sys

import numpy as np

import lio

GAMES = 500
population = lio.Population(sys.argv[1:])
game, rng = population.game, np.random.default_rng(0)
seats = [population.sample(GAMES, seed=seat) for seat in range(game.spec.n_agents)]

state = game.reset(rng.random((GAMES, game.spec.reset_noise), np.float32))
observations = game.observe(state).observation.numpy()
context = {  # for the members that need it
    "game_state": state,
    "state": population.get_initial_state(GAMES),
    "prev_reward": np.zeros((GAMES, len(seats))),
}
actions = [
    population.compute_actions(observations[:, seat], members, seat, seed=seat, **context)[0]
    for seat, members in enumerate(seats)
]
nothing = np.zeros((GAMES, len(seats), len(seats)), np.float32)
noise = rng.random((GAMES, game.spec.step_noise), np.float32)
_, outcome = game.step(state, np.stack(actions, axis=1), nothing, noise)

first_step = outcome.reward.numpy().sum(axis=1)
together = np.all(np.equal(seats, seats[0]), axis=0)
print(f"first step's reward, among agents that grew up together: {first_step[together].mean():.2f}")
print(f"among strangers: {first_step[~together].mean():.2f}")
