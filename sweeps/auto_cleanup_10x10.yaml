# Whether that learner still serves where rewards come late.
base: cleanup_10x10/lio_auto
run: {seeds: 2, iterations: 2500, eval_every: 100}
alg: {cost_weight: 1e-3, cost_growth: 0.004}
sweep:
  vary:
    alg.gae_lambda: [0.5]
