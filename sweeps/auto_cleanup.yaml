base: cleanup_7x7/lio_auto
run: {seeds: 3, iterations: 1650}
alg: {gae_lambda: 0.8, cost_weight: 3e-3}
sweep:
  vary:
    alg.cost_growth: [0, 0.01]
