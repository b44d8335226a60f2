# Slower growth, on the learner that the sweeps on Coin[4] chose.
base: coin_2/lio_auto
run: {seeds: 2}
alg: {gae_lambda: 0.5, cost_weight: 1e-3}
sweep:
  vary:
    base: [coin_2/lio_auto, coin_4/lio_auto]
    alg.cost_growth: [0.002, 0.006]
