# Adam follows even the tiny cost of lio_cleanup_10x10_late_cost.yaml. Here there is none at all
# until the return has begun to rise.
base: cleanup_10x10/lio
run: {seeds: 2, first_seed: 140}
alg: {epsilon_end: 0.06, cost_schedule: adaptive, cost_schedule_moves: 30_000}
sweep:
  samples: 8
  vary:
    alg.gamma: {uniform: [0.9, 0.99]}
    alg.lr_actor: {log_uniform: [5e-4, 1.1e-3]}
    alg.lr_incentive: {log_uniform: [5e-5, 3e-4]}
    alg.entropy_coeff: {log_uniform: [0.03, 0.1]}
    alg.epsilon_iterations: {log_uniform: [1000, 8000]}
    alg.max_incentive: {log_uniform: [0.25, 0.7]}
