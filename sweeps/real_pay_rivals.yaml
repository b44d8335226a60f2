# The size of the pay, for the two rivals of lio_wages whose pay is real.
base: ipd/gifting
run: {seeds: 3, steps: 400_000, eval_steps: 200_000}
sweep:
  vary:
    base: [ipd/gifting, ipd/lio_charged, er_2_1/gifting, er_2_1/lio_charged]
    alg.max_incentive: [0.5, 1, 2, 4]
