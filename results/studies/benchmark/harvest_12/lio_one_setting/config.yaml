run:
  seeds: 2
  first_seed: 1000
  steps: 1000000
  eval_steps: 100000
  keep_steps: 500000
  iterations: 2000
  eval_every: 200
  eval_episodes: 10
  final_eval_episodes: 100
  keep_every: 1000
  tensorboard: false
  wandb: null
  compile: true
  device: auto
  threads: 1
  env_workers: 0
  env_timeout: 60.0
  shard_size: 1
env:
  name: tag_harvest
  factory: null
  reward_drift: null
  drift_iterations: null
  map:
  - '                         '
  - '     A    A    A    A    '
  - '    AAA  AAA  AAA  AAA   '
  - '     A    A    A    A    '
  - '                         '
  - '  A    A    A    A    A  '
  - ' AAA  AAA  AAA  AAA  AAA '
  - '  A    A    A    A    A  '
  - '                         '
  n_agents: 12
  max_steps: 250
alg:
  name: lio
  factory: null
  episodes_per_update: 1
  batch_steps: null
  epsilon_start: 0.5
  epsilon_end: 0.1
  epsilon_iterations: 1000.0
  reward_scale: 1.0
  normalize_observations: false
  normalize_rewards: false
  reward_memory: 0.98
  normalized_size: 1.0
  seats: {}
  gamma: 0.99
  policy_layers: [32, 32]
  hidden_activation: relu
  weight_init: glorot
  conv_filters: 0
  memory: null
  memory_units: 32
  sees_previous_action: false
  sees_previous_reward: false
  policies: {}
  learner: policy_gradient
  lr_actor: 0.0001
  entropy_coeff: 0.01
  lr_critic: 0.003
  target_rate: 0.02
  ppo_epochs: 4
  ppo_clip: 0.2
  gae_lambda: 0.95
  max_grad_norm: 0.5
  standardize_advantages: false
  deviation_floor: 1.0e-08
  minibatches: 2
  rare_below: 0.002
  barrier_weight: 0.03
  may_pay: null
  givers: null
  max_incentive: 2.0
  min_incentive: 0.0
  centre_advantages: false
  funds: unlimited
  lr_incentive: 0.001
  incentive_optimizer: adam
  incentive_layers: [32, 32]
  recipient_model: true_weights
  lr_opponent: 0.001
  cost: separate
  cost_norm: l1
  lr_cost: 0.0
  cost_weight: 0.0
  cost_schedule: constant
  cost_schedule_moves: null
