# Whether the learner's short horizon is what holds it back in episodes of 1,000 steps.
base: ssd_cleanup/lio_auto
run: {seeds: 2, iterations: 2500}
sweep:
  vary:
    alg.gamma: [0.99]
    alg.gae_lambda: [0.95]
