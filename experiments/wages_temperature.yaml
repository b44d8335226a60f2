# With too high a temperature no share starts on Cleanup. With too low a one, Coin's agents swap all.
base: coin_2/lio_wages
run: {seeds: 2, steps: 1_500_000, eval_steps: 250_000}
sweep:
  vary:
    base: [coin_2/lio_wages, ssd_cleanup/lio_wages]
    alg.temperature: [0.003, 0.007, 0.02]
