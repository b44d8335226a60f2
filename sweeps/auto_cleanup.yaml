base: cleanup_7x7/lio_auto
run: {seeds: 3}
sweep:
  vary:
    alg.cost_growth: [0, 0.01]
