# How fast the cost should rise, so that pay is economical and cooperation holds.
base: coin_2/lio_auto
run: {seeds: 3}
alg: {gae_lambda: 0.8, cost_weight: 3e-3}
sweep:
  vary:
    alg.cost_growth: [0.01, 0.03]
    alg.return_slack: [0.03, 0.1]
