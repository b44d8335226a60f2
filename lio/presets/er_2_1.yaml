# LIO's own defaults are the released settings for this game.
about: "Escape Room, 2 agents, 1 lever"
run: {steps: 500_000, eval_steps: 1000, keep_steps: 50_000}
env: {name: escape_room}
methods:
  - for: [lio_plus, designer]
    alg:
      gamma: 0.4  # or recipients learn to stay in the room, to go on being paid
      lr_actor: 3e-4
      lr_incentive: 4e-3
      epsilon_iterations: 200
      policy_layers: [32, 16]
      incentive_layers: [32, 16]
  - for: [designer]
    alg: {gamma: 0.6, lr_actor: 1e-4, lr_incentive: 8e-3, lr_cost: 3e-5}
  - for: [ac, pg_d, ac_d, pg_c, ac_c, central]
    alg: {lr_actor: 1e-3, epsilon_start: 1.0}
  - for: [pg]  # the better of two sets of settings; see experiments/baselines.yaml
    alg: {epsilon_end: 0.05, epsilon_iterations: 100}
