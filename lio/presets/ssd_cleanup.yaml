# Runs are 10M steps long, far shorter than published ones. Nothing here is tuned.
about: "the standard Cleanup, 5 agents"
run:
  seeds: 3
  steps: 10_000_000
  eval_steps: 200_000
  keep_steps: 2_000_000
  eval_episodes: 4
  final_eval_episodes: 20
env: {name: ssd_cleanup}
alg: {lr_critic: 1e-3, epsilon_end: 0.05}
methods:
  - for: [lio, lio_dec, lio_plus, designer, central]
    alg: {learner: actor_critic}
  - for: [lio_plus, designer, lola_d, lola_c]
    alg: {episodes_per_update: 4}
  - for: [iql, vdn, qmix]
    alg: {episodes_per_update: 1, batch_episodes: 2, replay_episodes: 10}
