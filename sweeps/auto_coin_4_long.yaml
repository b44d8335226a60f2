# The lower least cost, for long enough to see whether its rise undoes cooperation.
base: coin_4/lio_auto
run: {seeds: 1, steps: 2_000_000, eval_steps: 250_000}
alg: {cost_weight: 1.5e-3}
sweep:
  vary:
    alg.cost_growth: [1e-3, 6e-3]
