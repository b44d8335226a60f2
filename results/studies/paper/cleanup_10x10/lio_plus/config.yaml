run:
  seeds: 5
  first_seed: 1000
  iterations: 2500
  eval_every: 50
  eval_episodes: 10
  final_eval_episodes: 100
  keep_every: 1000
  tensorboard: false
  wandb: null
  compile: true
  device: auto
  threads: null
  env_workers: 0
  env_timeout: 60.0
  shard_size: 1
env:
  name: cleanup
  factory: null
  reward_drift: null
  drift_iterations: null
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
  name: lio
  factory: null
  episodes_per_update: 10
  batch_steps: null
  epsilon_start: 0.5
  epsilon_end: 0.05
  epsilon_iterations: 50.0
  reward_scale: 1.0
  normalize_observations: false
  normalize_rewards: false
  reward_memory: 0.98
  seats: {}
  gamma: 0.9
  policy_layers: [32, 32]
  hidden_activation: relu
  weight_init: glorot
  conv_filters: 4
  memory: null
  memory_units: 32
  sees_previous_action: false
  sees_previous_reward: false
  policies: {}
  learner: policy_gradient
  lr_actor: 0.002
  entropy_coeff: 0.1
  lr_critic: 0.001
  target_rate: 0.02
  ppo_epochs: 4
  ppo_clip: 0.2
  gae_lambda: 0.95
  max_grad_norm: 0.5
  standardize_advantages: false
  deviation_floor: 1.0e-08
  may_pay: null
  givers: null
  max_incentive: 2.0
  min_incentive: 0.0
  centre_advantages: true
  funds: earned
  lr_incentive: 0.001
  incentive_optimizer: adam
  incentive_layers: [32, 32]
  recipient_model: true_weights
  lr_opponent: 0.001
  cost: penalty
  cost_norm: l1
  lr_cost: 0.0001
  cost_weight: 0.0001
  cost_schedule: constant
  cost_schedule_moves: null
