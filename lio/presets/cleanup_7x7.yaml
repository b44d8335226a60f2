about: "the paper's small Cleanup"
run: {seeds: 5, steps: 2_500_000, eval_steps: 50_000, keep_steps: 500_000, final_eval_episodes: 100}
env: {name: cleanup, success_above: 30}
alg:
  entropy_coeff: 0.1
  epsilon_end: 0.05
  epsilon_iterations: 100
  lr_critic: 1e-3
  policy_layers: [64, 64]
methods:
  - for: [lio, lio_dec, lio_plus, designer]
    alg: {learner: actor_critic, incentive_layers: [64, 64], cost: penalty, cost_weight: 1e-4}
  - for: [lio_plus, designer]
    alg:
      learner: policy_gradient
      gamma: 0.9
      lr_actor: 2e-3
      epsilon_iterations: 50
      conv_filters: 4
      policy_layers: [32, 32]
      incentive_layers: [32, 32]
  - for: [lio_plus]
    alg: {funds: earned}
  - for: [ia, central]
    alg: {learner: actor_critic, target_rate: 0.01}
  - for: [pg, ac, pg_d, ac_d, pg_c, ac_c, central, ia]
    alg: {lr_actor: 1e-3, epsilon_iterations: 1000}
  - for: [pg_c, ac_c]
    alg: {gift_cost: 1e-4, incentive_layers: [64, 64]}
  - for: [ac_c]  # a later fork's rate; see experiments/baselines.yaml
    alg: {lr_actor: 1e-4}
  - for: [iql, vdn, qmix]
    alg: {episodes_per_update: 4, batch_episodes: 8, replay_episodes: 200}
