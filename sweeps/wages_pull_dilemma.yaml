# The same pull, on enough seeds to count those in which one agent sticks at defecting.
base: ipd/lio_wages
run: {seeds: 24, steps: 300_000, eval_steps: 100_000}
sweep:
  vary:
    alg.impact_pull: [3e-4, 3e-3]
