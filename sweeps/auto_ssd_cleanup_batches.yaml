# Whether `ppo`'s larger batches and smaller entropy bonus help, in the same 5M steps.
base: ssd_cleanup/lio_auto
run: {seeds: 2, iterations: 625, eval_every: 25}
alg: {batch_steps: 4000}
sweep:
  vary:
    alg.ppo_epochs: [1, 4]
    alg.entropy_coeff: [0.01, 0.03]
