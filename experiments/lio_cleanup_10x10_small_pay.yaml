# In lio_cleanup_10x10.yaml, large pay stops all learning. Its best have small pay and fast
# learners, at any cost. This searches around them, on half of the published episodes.
base: cleanup_10x10/lio
run: {seeds: 1, first_seed: 110, iterations: 12_500}
alg: {epsilon_end: 0.06}
sweep:
  samples: 16
  vary:
    alg.lr_actor: {log_uniform: [5e-4, 1.2e-3]}
    alg.lr_incentive: {log_uniform: [5e-5, 3e-4]}
    alg.cost_weight: {log_uniform: [6e-6, 2e-4]}
    alg.entropy_coeff: {log_uniform: [0.03, 0.2]}
    alg.max_incentive: {log_uniform: [0.15, 0.7]}
