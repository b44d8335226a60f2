# The methods of the paper have no released settings for this game, and these are not tuned.
about: "Coin, 2 agents on 3×3"
run: {seeds: 10, steps: 1_000_000, eval_steps: 30_000, keep_steps: 150_000, final_eval_episodes: 100}
env: {name: coin}
alg: {gamma: 0.95, lr_actor: 1e-3, lr_critic: 3e-3, epsilon_end: 0.05}
methods:
  - for: [lio, lio_dec, lio_plus, designer, central]
    alg: {learner: actor_critic}
  - for: [iql, vdn, qmix]
    alg: {episodes_per_update: 4, batch_episodes: 8, replay_episodes: 200}
