# The methods of the paper have no released settings for this game, and these are not tuned.
about: "Coin: 2 agents on a 3×3 grid, who lose 2 when the other takes their coin"
run: {seeds: 10, iterations: 3300, eval_every: 100, keep_every: 1000, final_eval_episodes: 100}
env: {name: coin}
alg: {learner: actor_critic, gamma: 0.95, lr_actor: 1e-3, lr_critic: 3e-3, epsilon_end: 0.05}
methods:
  auto:
    run: {iterations: 1650, eval_every: 50, keep_every: 250}
  control:
    run: {iterations: 3300, eval_every: 100}
  lio_plus:
    run: {iterations: 330, eval_every: 10}
  baseline:
    run: {iterations: 6600, eval_every: 200}
  batches:
    run: {iterations: 660, eval_every: 20}
  ppo:
    alg: {gamma: 0.95}
  mate:
    about: MATE, on its own learner
    base: mc
    alg: {learner: monte_carlo}
  lola:
    run: {iterations: 132, eval_every: 4}
  team:
    run: {iterations: 1650, eval_every: 50}
    alg: {episodes_per_update: 4, batch_episodes: 8, replay_episodes: 200}
