# A random search over the published algorithm's own settings, on half of the published episodes.
base: er_2_1/lio  # the released settings
env: {n_agents: 5, min_at_lever: 3}
run: {seeds: 2, first_seed: 100, iterations: 25_000, eval_every: 1000, final_eval_episodes: 100}
sweep:
  samples: 40
  vary:
    alg.lr_actor: {log_uniform: [3e-5, 1e-3]}
    alg.lr_incentive: {log_uniform: [1e-4, 3e-3]}
    alg.lr_cost: {log_uniform: [1e-6, 2e-4]}
    alg.entropy_coeff: {log_uniform: [3e-3, 0.5]}
    alg.epsilon_start: {uniform: [0.5, 1]}
    alg.epsilon_end: {uniform: [0.05, 0.5]}
    alg.epsilon_iterations: {log_uniform: [100, 20_000]}
    alg.max_incentive: {log_uniform: [0.5, 3]}
