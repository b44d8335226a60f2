run:
  seeds: 10
  first_seed: 0
  iterations: 25000
  eval_every: 500
  eval_episodes: 10
  final_eval_episodes: 100
  keep_every: 10000
  compile: true
  device: auto
  threads: null
  shard_size: 1
env:
  name: cleanup
  factory: null
  map:
  - '@@@@@@@'
  - '@H  PB@'
  - '@H   B@'
  - '@    B@'
  - '@    B@'
  - '@ P  B@'
  - '@@@@@@@'
  n_agents: 2
  max_steps: 50
  view_radius: 4
  rotation: false
  shuffle_spawn: false
  random_facing: false
  success_above: 30.0
  apple_probability: 0.5
  waste_probability: 0.5
  depletion_threshold: 0.6
  restoration_threshold: 0.0
  beam_width: 3
  firing_penalty: 0.0
  seen_action: fired
alg:
  name: lio
  factory: null
  episodes_per_update: 1
  epsilon_start: 0.5
  epsilon_end: 0.05
  epsilon_iterations: 100.0
  learner: actor_critic
  gamma: 0.99
  lr_actor: 0.0001
  entropy_coeff: 0.1
  lr_critic: 0.001
  target_rate: 0.02
  policy_layers: [64, 64]
  conv_filters: 6
  givers: null
  max_incentive: 2.0
  lr_incentive: 0.001
  incentive_optimizer: adam
  incentive_layers: [64, 64]
  recipient_model: true_weights
  lr_opponent: 0.001
  cost: penalty
  cost_norm: l1
  lr_cost: 0.0001
  cost_weight: 0.0001
  cost_schedule: constant
  cost_schedule_moves: null
