# The pull on the impacts. It shrinks those of rare actions most, and the wages with them.
base: ipd/lio_wages
run: {seeds: 3, steps: 1_000_000, eval_steps: 250_000}
sweep:
  vary:
    base: [ipd/lio_wages, coin_2/lio_wages]
    alg.impact_pull: [3e-4, 3e-3]
    alg.price: [0.15, 1]
