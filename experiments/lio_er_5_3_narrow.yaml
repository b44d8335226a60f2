# The best of lio_er_5_3.yaml have slow learners, fast givers and much exploration at first.
# This searches around them, on all the published episodes.
base: er_2_1/lio  # the released settings
env: {n_agents: 5, min_at_lever: 3}
run: {seeds: 3, first_seed: 110, eval_every: 2000, final_eval_episodes: 100}
sweep:
  samples: 28
  vary:
    alg.lr_actor: {log_uniform: [1.2e-5, 5e-5]}
    alg.lr_incentive: {log_uniform: [1e-3, 4e-3]}
    alg.lr_cost: {log_uniform: [1e-5, 2e-4]}
    alg.entropy_coeff: {log_uniform: [0.01, 0.4]}
    alg.epsilon_start: {uniform: [0.8, 1]}
    alg.epsilon_end: {uniform: [0.05, 0.4]}
    alg.epsilon_iterations: {log_uniform: [500, 20_000]}
    alg.max_incentive: {log_uniform: [0.6, 3]}
