run:
  seeds: 5
  first_seed: 1000
  iterations: 25000
  eval_every: 500
  eval_episodes: 10
  final_eval_episodes: 100
  keep_every: 10000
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
  name: lio_tuned
  factory: null
  episodes_per_update: 1
  batch_steps: null
  epsilon_start: 0.5
  epsilon_end: 0.06
  epsilon_iterations: 1000.0
  reward_scale: 1.0
  normalize_observations: false
  normalize_rewards: false
  reward_memory: 0.98
  seats: {}
  gamma: 0.99
  policy_layers: [64, 64]
  hidden_activation: relu
  weight_init: glorot
  conv_filters: 6
  memory: null
  memory_units: 32
  sees_previous_action: false
  sees_previous_reward: false
  policies: {}
  learner: actor_critic
  lr_actor: 0.000727
  entropy_coeff: 0.0509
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
  max_incentive: 0.299
  min_incentive: 0.0
  centre_advantages: false
  funds: unlimited
  lr_incentive: 8.82e-05
  incentive_optimizer: adam
  incentive_layers: [64, 64]
  recipient_model: true_weights
  lr_opponent: 0.001
  cost: penalty
  cost_norm: l1
  lr_cost: 0.0001
  cost_weight: 4.27e-05
  cost_schedule: constant
  cost_schedule_moves: null
