# The defaults of every section are the released settings for this game.
about: "Escape Room: 2 agents, 1 at the lever (optimum 9)"
env: {name: escape_room}
methods:
  lio_field:
    run: {iterations: 20_000}
  lio_plus:
    run: {iterations: 5000, eval_every: 10}
    alg:
      gamma: 0.4  # or recipients learn to stay in the room, to go on being paid
      lr_actor: 3e-4
      lr_incentive: 4e-3
      epsilon_iterations: 200
      policy_layers: [32, 16]
      incentive_layers: [32, 16]
  designer:
    alg: {gamma: 0.6, lr_actor: 1e-4, lr_incentive: 8e-3, lr_cost: 3e-5}
  batches:
    run: {iterations: 10_000, eval_every: 20}
  mate:
    alg:
      token: 4
      gamma: 0.8
      lr_actor: 1.5e-3
      lr_critic: 3e-3
      epsilon_start: 0.5
      epsilon_iterations: 400
      policy_layers: [32, 16]
  baseline:
    run: {iterations: 100_000, eval_every: 200}
    alg: {lr_actor: 1e-3, epsilon_start: 1.0}
  pg:  # the better of two sets of settings; see docs/baselines.md
    alg: {lr_actor: 1e-4, epsilon_start: 0.5, epsilon_end: 0.05, epsilon_iterations: 100}
  lola:
    run: {iterations: 2000, eval_every: 4}
  team:
    run: {iterations: 5000, eval_every: 10}
