# How near a giver lets its pay come to the cost of the work. Too near, and cooperation breaks.
base: ipd/lio_wages
run: {seeds: 8, steps: 2_000_000, eval_steps: 250_000}
sweep:
  vary:
    alg.eager_temperature: [0.03, 0.07, 0.15]
