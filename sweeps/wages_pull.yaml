# The pull on the impacts. It shrinks those of rare actions most, and the wages with them.
base: coin_2/lio_wages
run: {seeds: 3, steps: 1_000_000, eval_steps: 250_000}
sweep:
  vary:
    alg.impact_pull: [0.005, 0.02]
    alg.eager_temperature: [0.07, 0.12]
