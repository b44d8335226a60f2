# In lio_er_5_3_horizon.yaml, every seed succeeds if the discount is below 0.6. This stays there.
base: er_2_1/lio  # the released settings
env: {n_agents: 5, min_at_lever: 3}
run: {seeds: 10, first_seed: 170, eval_every: 2000, final_eval_episodes: 100}
alg: {epsilon_start: 0.95, epsilon_end: 0.15, epsilon_iterations: 1350, lr_actor: 8e-5, lr_incentive: 1e-3, lr_cost: 3e-5, entropy_coeff: 0.15}
sweep:
  vary:
    alg.gamma: [0.3, 0.45, 0.6]
    alg.max_incentive: [1.4, 2]
