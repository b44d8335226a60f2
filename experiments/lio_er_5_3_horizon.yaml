# Agents that fail linger in the room to be paid, which a shorter horizon makes worth less. This
# searches the discount too, around the winner of lio_er_5_3_small_pay.yaml.
base: er_2_1/lio  # the released settings
env: {n_agents: 5, min_at_lever: 3}
run: {seeds: 5, first_seed: 160, eval_every: 2000, final_eval_episodes: 100}
alg: {epsilon_start: 0.95, epsilon_iterations: 1350}
sweep:
  samples: 20
  vary:
    alg.gamma: {uniform: [0.3, 0.95]}
    alg.lr_actor: {log_uniform: [2e-5, 1.5e-4]}
    alg.lr_incentive: {log_uniform: [6e-4, 2e-3]}
    alg.lr_cost: {log_uniform: [1e-5, 6e-5]}
    alg.entropy_coeff: {log_uniform: [0.08, 0.45]}
    alg.epsilon_end: {uniform: [0.08, 0.2]}
    alg.max_incentive: {log_uniform: [1.1, 2.2]}
