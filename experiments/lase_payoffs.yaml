# LASE in the benchmark's dilemma, and in the same game with 3 added to every payoff.
base: ipd_150/lase
run: {seeds: 10, first_seed: 200, iterations: 3333, eval_every: 500}
sweep:
  vary:
    env.payoffs:
      - [[[-1, -1], [-3, 0]], [[0, -3], [-2, -2]]]
      - [[[2, 2], [0, 3]], [[3, 0], [1, 1]]]
