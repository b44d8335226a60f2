run:
  seeds: 20
  first_seed: 0
  iterations: 60000
  eval_every: 1000
  eval_episodes: 10
  final_eval_episodes: 1000
  keep_every: 10000
  compile: true
  device: auto
  threads: null
  shard_size: 10
env:
  name: matrix
  factory: null
  payoffs: [[[-1, -1], [-3, 0]], [[0, -3], [-2, -2]]]
  max_steps: 5
  success_above: -11.0
alg:
  name: lio
  factory: null
  episodes_per_update: 1
  epsilon_start: 1.0
  epsilon_end: 0.01
  epsilon_iterations: 5000.0
  learner: policy_gradient
  gamma: 0.99
  lr_actor: 0.001
  entropy_coeff: 0.1
  lr_critic: 0.01
  target_rate: 0.02
  policy_layers: [16, 8]
  conv_filters: 6
  givers: null
  max_incentive: 3.0
  lr_incentive: 0.001
  incentive_optimizer: adam
  incentive_layers: [16, 8]
  recipient_model: true_weights
  lr_opponent: 0.001
  cost: penalty
  cost_norm: l1
  lr_cost: 0.0001
  cost_weight: 0.0
  cost_schedule: constant
  cost_schedule_moves: null
