# Whether cooperation on Coin[4] lasts if the cost of pay never rises.
base: coin_4/lio_auto
run: {seeds: 2, steps: 2_000_000, eval_steps: 250_000}
sweep:
  vary:
    alg.cost_growth: [0]
