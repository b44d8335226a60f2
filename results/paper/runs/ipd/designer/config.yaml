run:
  seeds: 20
  first_seed: 1000
  iterations: 6000
  eval_every: 100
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
  name: designer
  factory: null
  episodes_per_update: 10
  epsilon_start: 1.0
  epsilon_end: 0.1
  epsilon_iterations: 500.0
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
  learner: policy_gradient
  lr_actor: 0.002
  entropy_coeff: 0.01
  lr_critic: 0.01
  target_rate: 0.02
  givers: null
  max_incentive: 3.0
  centre_advantages: true
  funds: unlimited
  lr_incentive: 0.001
  incentive_optimizer: adam
  incentive_layers: [16, 8]
  recipient_model: true_weights
  lr_opponent: 0.001
  cost: penalty
  cost_norm: l2
  lr_cost: 0.0001
  cost_weight: 0.0005
  cost_schedule: constant
  cost_schedule_moves: null
