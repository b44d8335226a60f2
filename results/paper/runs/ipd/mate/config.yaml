run:
  seeds: 20
  first_seed: 1000
  iterations: 12000
  eval_every: 200
  eval_episodes: 10
  final_eval_episodes: 1000
  keep_every: 10000
  tensorboard: false
  compile: true
  device: auto
  threads: null
  env_workers: 0
  env_timeout: 60.0
  shard_size: 10
env:
  name: matrix
  factory: null
  payoffs: [[[-1, -1], [-3, 0]], [[0, -3], [-2, -2]]]
  max_steps: 5
  success_above: -11.0
alg:
  name: mate
  factory: null
  episodes_per_update: 10
  epsilon_start: 1.0
  epsilon_end: 0.1
  epsilon_iterations: 1000.0
  reward_scale: 1.0
  normalize_observations: false
  seats: {}
  gamma: 0.99
  policy_layers: [16, 8]
  conv_filters: 6
  memory: null
  memory_units: 32
  sees_previous_action: false
  sees_previous_reward: false
  policies: {}
  learner: actor_critic
  lr_actor: 0.001
  entropy_coeff: 0.01
  lr_critic: 0.01
  target_rate: 0.02
  token: 1.5
