# A random search over the published algorithm's own settings, on a quarter of the episodes.
base: cleanup_10x10/lio
run: {seeds: 1, first_seed: 100, iterations: 6250}
sweep:
  samples: 24
  vary:
    alg.lr_actor: {log_uniform: [1e-4, 2e-3]}
    alg.lr_incentive: {log_uniform: [3e-5, 1e-3]}
    alg.cost_weight: {log_uniform: [1e-6, 3e-4]}
    alg.entropy_coeff: {log_uniform: [0.01, 0.2]}
    alg.epsilon_end: {uniform: [0.02, 0.2]}
    alg.epsilon_iterations: {log_uniform: [100, 5000]}
    alg.max_incentive: {log_uniform: [0.25, 2]}
