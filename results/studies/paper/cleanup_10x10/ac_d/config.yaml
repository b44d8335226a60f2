run:
  seeds: 5
  first_seed: 0
  iterations: 50000
  eval_every: 1000
  eval_episodes: 10
  final_eval_episodes: 100
  keep_every: 10000
  tensorboard: false
  compile: true
  device: auto
  threads: null
  env_workers: 0
  env_timeout: 60.0
  shard_size: 1
env:
  name: cleanup
  factory: null
  map:
  - '@@@@@@@@@@'
  - '@HH   P B@'
  - '@RR    BB@'
  - '@HH     B@'
  - '@RR    BB@'
  - '@HH P   B@'
  - '@RR    BB@'
  - '@HH     B@'
  - '@RRP   BB@'
  - '@@@@@@@@@@'
  n_agents: 2
  max_steps: 50
  view_radius: 7
  rotation: false
  shuffle_spawn: false
  random_facing: false
  success_above: null
  apple_probability: 0.3
  waste_probability: 0.5
  depletion_threshold: 0.4
  restoration_threshold: 0.0
  beam_width: 3
  firing_penalty: 0.0
  seen_action: fired
alg:
  name: discrete_gifts
  factory: null
  episodes_per_update: 1
  epsilon_start: 0.5
  epsilon_end: 0.05
  epsilon_iterations: 1000.0
  reward_scale: 1.0
  normalize_observations: false
  seats: {}
  gamma: 0.99
  policy_layers: [64, 64]
  conv_filters: 6
  memory: null
  memory_units: 32
  sees_previous_action: false
  sees_previous_reward: false
  policies: {}
  learner: actor_critic
  lr_actor: 0.001
  entropy_coeff: 0.1
  lr_critic: 0.001
  target_rate: 0.01
  givers: null
  max_incentive: 2.0
  gift_cost: 0.0001
