base: coin_4/lio_auto
run: {seeds: 2, iterations: 5000, eval_every: 250}
alg: {gae_lambda: 0.8, cost_weight: 3e-3}
sweep:
  vary:
    alg.cost_growth: [0, 0.02]
