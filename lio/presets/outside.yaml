# For the paper's methods, a starting point that was tuned on mpe2's simple_spread. Games in Python
# are slow to step, so an update takes many episodes, and larger steps than the released ones.
about: "your own game: set env.factory"
run:
  seeds: 2
  steps: 600_000
  eval_steps: 30_000
  keep_steps: 120_000
  eval_episodes: 16
  final_eval_episodes: 96
env: {name: outside}
alg:
  episodes_per_update: 16
  gamma: 0.9
  lr_actor: 1e-3
  lr_critic: 1e-2
  target_rate: 0.2
  epsilon_start: 0.2
  epsilon_end: 0.02
  epsilon_iterations: 200
methods:
  - for: [lio, lio_dec, lio_plus, designer, central]
    alg: {learner: actor_critic}
  - for: [lio_plus, designer]
    alg: {episodes_per_update: 16}
  - for: [pg, ac, pg_d, ac_d, pg_c, ac_c, central]
    alg: {target_rate: 0.2}
  - for: [iql, vdn, qmix]
    alg: {episodes_per_update: 4, target_rate: 0.02}
