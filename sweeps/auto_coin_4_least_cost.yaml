# The least cost must rid strangers of their shares, and leave those that Coin[4] needs.
base: coin_4/lio_auto
run: {seeds: 1, steps: 1_000_000, eval_steps: 200_000}
sweep:
  vary:
    alg.cost_weight: [1.5e-3, 4e-3]
    alg.cost_growth: [2e-3, 6e-3]
