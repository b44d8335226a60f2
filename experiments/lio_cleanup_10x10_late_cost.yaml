# The incentives die before any apple is eaten. Here their cost starts at 0, and rises to between
# 2.5e-5 and 2.5e-3 by the end. Half of the published episodes are played.
base: cleanup_10x10/lio
run: {seeds: 1, first_seed: 130, iterations: 12_500}
alg: {epsilon_end: 0.06, cost_schedule: linear}
sweep:
  samples: 14
  vary:
    alg.cost_schedule_moves: [10_000_000, 100_000_000, 1_000_000_000]
    alg.gamma: {uniform: [0.85, 0.99]}
    alg.lr_actor: {log_uniform: [4e-4, 1e-3]}
    alg.lr_incentive: {log_uniform: [2e-5, 2e-4]}
    alg.entropy_coeff: {log_uniform: [0.01, 0.08]}
    alg.max_incentive: {log_uniform: [0.1, 0.6]}
