# Shares that fall quickly are gone before the wages can hold cooperation up.
base: coin_4/lio_wages
run: {seeds: 1, steps: 3_000_000, eval_steps: 300_000}
sweep:
  vary:
    alg.share_pace: [0.1, 0.5]
