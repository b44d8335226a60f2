# A starting point for games in Python, tuned on mpe2's simple_spread. Stepping them is slow, so
# an update takes many episodes, and larger steps than the released ones.
about: "a PettingZoo or RLlib-style game of your own: set env.factory"
run:
  seeds: 2
  iterations: 500
  eval_every: 25
  eval_episodes: 16
  final_eval_episodes: 96
env: {name: outside}
alg:
  learner: actor_critic
  episodes_per_update: 16
  gamma: 0.9
  lr_actor: 1e-3
  lr_critic: 1e-2
  target_rate: 0.2
  epsilon_start: 0.2
  epsilon_end: 0.02
  epsilon_iterations: 200
methods:
  auto:
    run: {iterations: 1000, eval_every: 50, keep_every: 200}
  control:
    run: {iterations: 2000, eval_every: 100}
  lio_plus:
    alg: {episodes_per_update: 16}
  batches:
    alg: {episodes_per_update: 16}
  mate:
    alg: {target_rate: 0.2}
  baseline:
    run: {iterations: 1000, eval_every: 50}
    alg: {target_rate: 0.2}
  lola:
    run: {iterations: 320, eval_every: 16}
  team:
    run: {iterations: 4000, eval_every: 200}
    alg: {episodes_per_update: 4, target_rate: 0.02, epsilon_iterations: 1000}
