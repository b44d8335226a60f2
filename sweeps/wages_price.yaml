# What a unit of pay counts for with its giver. Read the payoffs too: a worker must not be squeezed.
base: ipd/lio_wages
run: {seeds: 4, steps: 1_000_000, eval_steps: 250_000}
sweep:
  vary:
    base: [ipd/lio_wages, er_3_2/lio_wages]
    alg.price: [0.15, 0.4, 1]
