run:
  seeds: 20
  first_seed: 0
  iterations: 50000
  eval_every: 100
  eval_episodes: 10
  final_eval_episodes: 1000
  keep_every: 10000
  compile: true
  device: auto
  threads: null
  shard_size: 10
env:
  name: escape_room
  factory: null
  n_agents: 3
  min_at_lever: 2
  max_steps: 5
  random_start: false
alg:
  name: lio
  factory: null
  episodes_per_update: 1
  epsilon_start: 0.5
  epsilon_end: 0.1
  epsilon_iterations: 1000.0
  learner: policy_gradient
  gamma: 0.99
  lr_actor: 0.0001
  entropy_coeff: 0.01
  lr_critic: 0.01
  target_rate: 0.02
  policy_layers: [64, 32]
  conv_filters: 6
  givers: null
  max_incentive: 2.0
  lr_incentive: 0.001
  incentive_optimizer: adam
  incentive_layers: [64, 16]
  recipient_model: opponent_model
  lr_opponent: 0.001
  cost: separate
  cost_norm: l1
  lr_cost: 0.0001
  cost_weight: 0.0
  cost_schedule: constant
  cost_schedule_moves: null
