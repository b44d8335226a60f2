base: coin_4/lio_auto
run: {seeds: 2, iterations: 3000, eval_every: 250}
alg: {cost_growth: 0, lr_incentive: 5e-4, cost_weight: 1e-3}
sweep:
  vary:
    alg.entropy_coeff: [0.01, 0.03]
    alg.gae_lambda: [0.3, 0.6, 0.8]
