# The shared learner's entropy bonus, trace and policy step, on the game that needs the most of it.
base: ssd_cleanup/summed_reward
run: {seeds: 4, steps: 2_000_000, eval_steps: 500_000}
sweep:
  vary:
    alg.entropy_coeff: [0.012, 0.02]
    alg.gae_lambda: [0.85, 0.93]
    alg.lr_actor: [6e-4, 1e-3]
