# In lio_cleanup_10x10.yaml, large pay stops all learning and a high cost kills the pay. Its best
# has small pay that lasts. This searches around it, on half of the published episodes.
base: cleanup_10x10/lio
run: {seeds: 1, first_seed: 110, iterations: 12_500}
alg: {epsilon_end: 0.06}
sweep:
  samples: 16
  vary:
    alg.lr_actor: {log_uniform: [4e-4, 1.2e-3]}
    alg.lr_incentive: {log_uniform: [3e-5, 3e-4]}
    alg.cost_weight: {log_uniform: [4e-6, 2.5e-5]}
    alg.entropy_coeff: {log_uniform: [0.05, 0.2]}
    alg.max_incentive: {log_uniform: [0.1, 0.5]}
