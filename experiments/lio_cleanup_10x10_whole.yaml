# The winner of lio_cleanup_10x10_small_pay.yaml can collapse once its policies stop exploring.
# This searches gentler settings, on all of the published episodes.
base: cleanup_10x10/lio
run: {seeds: 2, first_seed: 120}
alg: {epsilon_end: 0.06}
sweep:
  samples: 6
  vary:
    alg.lr_actor: {log_uniform: [5e-4, 9e-4]}
    alg.lr_incentive: {log_uniform: [6e-5, 2.5e-4]}
    alg.cost_weight: {log_uniform: [4e-5, 2e-4]}
    alg.entropy_coeff: {log_uniform: [0.05, 0.15]}
    alg.max_incentive: {log_uniform: [0.15, 0.35]}
