# What a unit of pay counts for with its giver. Read the payoffs too: a worker must not be squeezed.
base: er_3_2/lio_wages
run: {seeds: 3, steps: 1_000_000, eval_steps: 200_000}
sweep:
  vary:
    alg.price: [0.15, 0.4, 1]
