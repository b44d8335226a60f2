about: "Escape Room, 5 agents, 3 levers"
base: er_2_1
env: {n_agents: 5, min_at_lever: 3}
methods:
  - for: [lio]  # the winner of experiments/lio_er_5_3_small_pay.yaml
    alg:
      lr_actor: 2.72e-5
      lr_incentive: 8.85e-4
      lr_cost: 3.52e-5
      entropy_coeff: 0.359
      epsilon_start: 0.95
      epsilon_end: 0.1118
      epsilon_iterations: 1350
      max_incentive: 1.23
