# What holds back pay on Coin[4]: its price, or the pull on the impacts.
base: coin_4/lio_wages
run: {seeds: 1, steps: 1_500_000, eval_steps: 300_000}
sweep:
  vary:
    alg.price: [0.15, 1]
    alg.impact_pull: [0.003, 0.02]
