# The defaults of every section are the released settings for this game.
about: "Escape Room: 2 agents, 1 at the lever (optimum 9)"
env: {name: escape_room}
methods:
  baseline:
    run: {iterations: 100_000, eval_every: 200}
    alg: {lr_actor: 1e-3, epsilon_start: 1.0}
  pg:  # the better of two sets of settings; see docs/baselines.md
    alg: {lr_actor: 1e-4, epsilon_start: 0.5, epsilon_end: 0.05, epsilon_iterations: 100}
  lola:
    run: {iterations: 2000, eval_every: 4}
  team:
    run: {iterations: 5000, eval_every: 10}
