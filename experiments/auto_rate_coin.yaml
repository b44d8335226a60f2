# The givers' rate, beyond the edge of the grid in auto_givers.yaml.
base: coin_4/lio_auto
run: {seeds: 6, iterations: 1500, eval_every: 250}
sweep:
  vary:
    alg.lr_incentive: [2e-3, 3e-3, 4e-3]
