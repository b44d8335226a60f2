# Many failures of lio_er_5_3_close.yaml linger in the room to be paid. This tries smaller pay.
base: er_2_1/lio  # the released settings
env: {n_agents: 5, min_at_lever: 3}
run: {seeds: 8, first_seed: 140, eval_every: 2000, final_eval_episodes: 100}
alg: {epsilon_start: 0.95, epsilon_iterations: 1350}
sweep:
  samples: 10
  vary:
    alg.lr_actor: {log_uniform: [1.8e-5, 3.6e-5]}
    alg.lr_incentive: {log_uniform: [7e-4, 1.4e-3]}
    alg.lr_cost: {log_uniform: [2.5e-5, 6e-5]}
    alg.entropy_coeff: {log_uniform: [0.15, 0.4]}
    alg.epsilon_end: {uniform: [0.08, 0.22]}
    alg.max_incentive: {log_uniform: [0.8, 1.6]}
