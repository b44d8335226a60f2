# Runs are 10M steps long, far shorter than published ones. Nothing here is tuned.
about: "the standard five-agent Cleanup, 25×18, from pixels"
run: {seeds: 3, iterations: 5000, eval_every: 100, eval_episodes: 4, final_eval_episodes: 20}
env: {name: ssd_cleanup}
alg: {learner: actor_critic, lr_critic: 1e-3, epsilon_end: 0.05}
methods:
  auto:
    run: {iterations: 5000, eval_every: 100, keep_every: 1000}
  control:
    run: {iterations: 10_000, eval_every: 200}
  lio_plus:
    run: {iterations: 1250, eval_every: 25}
    alg: {episodes_per_update: 4}
  baseline:
    run: {iterations: 10_000, eval_every: 200}
  batches:
    run: {iterations: 2500, eval_every: 50}
    alg: {episodes_per_update: 4}
  ppo:  # lio_auto's networks; the default ones, with a convolution, take five times the arithmetic
    alg: {ppo_epochs: 4, lr_actor: 1e-3, lr_critic: 1e-3, conv_filters: 0, policy_layers: [32, 32]}
  mate:
    about: MATE, on its own learner
    base: mc
    alg: {learner: monte_carlo}
  lola:
    run: {iterations: 2500, eval_every: 50}
    alg: {episodes_per_update: 4}
  team:
    run: {iterations: 10_000, eval_every: 200}
    alg: {episodes_per_update: 1, batch_episodes: 2, replay_episodes: 10}
  central: {about: null}  # it has too many joint actions
