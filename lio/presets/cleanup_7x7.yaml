about: "Cleanup from pixels: 2 agents on the 7×7 map, which is the game's default"
run: {seeds: 5, iterations: 25_000, eval_every: 500, final_eval_episodes: 100}
env: {name: cleanup, success_above: 30}
alg:
  learner: actor_critic
  entropy_coeff: 0.1
  epsilon_end: 0.05
  epsilon_iterations: 100
  lr_critic: 1e-3
  policy_layers: [64, 64]
methods:
  auto:
    run: {iterations: 800, eval_every: 50, keep_every: 200}
  control:
    run: {iterations: 1600, eval_every: 100}
  lio:
    alg: {incentive_layers: [64, 64], cost: penalty, cost_weight: 1e-4}
  lio_plus:
    run: {iterations: 2500, eval_every: 50}
    alg:
      funds: earned
      learner: policy_gradient
      gamma: 0.9
      lr_actor: 2e-3
      epsilon_iterations: 50
      conv_filters: 4
      policy_layers: [32, 32]
      incentive_layers: [32, 32]
  designer:
    alg: {funds: unlimited}
  batches:
    run: {iterations: 5000, eval_every: 100}
  ppo:
    alg: {ppo_epochs: 4, lr_actor: 1e-3, lr_critic: 1e-3}
  mate:
    alg: {epsilon_iterations: 100}
  baseline:
    run: {iterations: 50_000, eval_every: 1000}
    alg: {lr_actor: 1e-3, epsilon_iterations: 1000}
  continuous:
    alg: {gift_cost: 1e-4, incentive_layers: [64, 64]}
  lola:
    run: {iterations: 1000, eval_every: 20}
  ac_c:  # the better of two rates; see docs/baselines.md
    alg: {lr_actor: 1e-4}
  team:
    run: {iterations: 12_500, eval_every: 250}
    alg: {episodes_per_update: 4, batch_episodes: 8, replay_episodes: 200}
