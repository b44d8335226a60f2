base: coin_4/lio_auto
run: {seeds: 2, eval_every: 250}
sweep:
  vary:
    alg.cost_growth: [0, 0.02]
