about: "Escape Room, 5 agents, 3 levers"
base: er_2_1
env: {n_agents: 5, min_at_lever: 3}
methods:
  - for: [lio]  # the winner of experiments/lio_er_5_3_short_horizon.yaml
    alg:
      gamma: 0.45  # or recipients learn to stay in the room, to go on being paid
      lr_actor: 8e-5
      lr_cost: 3e-5
      entropy_coeff: 0.15
      epsilon_start: 0.95
      epsilon_end: 0.15
      epsilon_iterations: 1350
  - for: [pg]  # the winner of experiments/pg_er_5_3.yaml
    alg:
      gamma: 0.6352
      lr_actor: 1.6e-3
      entropy_coeff: 0.357
      epsilon_start: 0.6789
      epsilon_end: 0.2943
      epsilon_iterations: 550
