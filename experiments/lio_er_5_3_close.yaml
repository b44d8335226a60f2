# Seeds differ widely in lio_er_5_3_narrow.yaml. This stays close to its winner, with more of them.
base: er_2_1/lio  # the released settings
env: {n_agents: 5, min_at_lever: 3}
run: {seeds: 6, first_seed: 120, eval_every: 2000, final_eval_episodes: 100}
alg: {epsilon_start: 0.95, epsilon_iterations: 1350}
sweep:
  samples: 12
  vary:
    alg.lr_actor: {log_uniform: [1.5e-5, 3.2e-5]}
    alg.lr_incentive: {log_uniform: [8e-4, 1.8e-3]}
    alg.lr_cost: {log_uniform: [2.5e-5, 6e-5]}
    alg.entropy_coeff: {log_uniform: [0.15, 0.5]}
    alg.epsilon_end: {uniform: [0.1, 0.3]}
    alg.max_incentive: {log_uniform: [1.5, 3]}
