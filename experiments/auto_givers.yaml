# The givers' rate and cost, where the meta-gradient is noisiest.
base: coin_4/lio_auto
run: {seeds: 2, iterations: 3000, eval_every: 250}
alg: {gae_lambda: 0.8}
sweep:
  vary:
    alg.lr_incentive: [5e-4, 2e-3]
    alg.cost_weight: [0, 3e-4, 1.5e-3]
