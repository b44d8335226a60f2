# The givers' rate in a long dilemma whose rewards come late.
base: ipd/lio_auto
env: {factory: "tests.variations:Varied", game: dilemma, max_steps: 100, delay: 20}
run: {seeds: 20, iterations: 500, eval_every: 50}
sweep:
  vary:
    alg.lr_incentive: [2e-3, 3e-3, 4e-3]
