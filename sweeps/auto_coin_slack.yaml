# With four agents a return is noisier, so it may need more slack to count as holding.
base: coin_4/lio_auto
run: {seeds: 2, iterations: 5000, eval_every: 250}
alg: {gae_lambda: 0.5, cost_weight: 2e-3, cost_growth: 0.004}
sweep:
  vary:
    alg.return_slack: [0.08, 0.2]
