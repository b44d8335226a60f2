# How near a giver lets its pay come to the cost of the work. Too near, and cooperation breaks.
base: ipd/lio_wages
run: {seeds: 12, steps: 1_000_000, eval_steps: 100_000}
sweep:
  vary:
    alg.eager_temperature: [0.07, 0.12]
