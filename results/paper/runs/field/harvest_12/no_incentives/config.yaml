run:
  seeds: 5
  first_seed: 1000
  iterations: 6000
  eval_every: 301
  eval_episodes: 10
  final_eval_episodes: 100
  keep_every: 6000
  tensorboard: false
  wandb: null
  compile: true
  device: auto
  threads: null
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
  name: no_incentives
  factory: null
  episodes_per_update: 1
  batch_steps: 300
  epsilon_start: 0.0
  epsilon_end: 0.0
  epsilon_iterations: 1000.0
  reward_scale: 1.0
  normalize_observations: false
  normalize_rewards: true
  reward_memory: 0.98
  seats: {}
  gamma: 0.95
  policy_layers: [32, 32]
  hidden_activation: relu
  weight_init: small_output
  conv_filters: 0
  memory: null
  memory_units: 32
  sees_previous_action: false
  sees_previous_reward: false
  policies: {}
  learner: ppo
  lr_actor: 0.001
  entropy_coeff: 0.03
  lr_critic: 0.003
  target_rate: 0.02
  ppo_epochs: 1
  ppo_clip: 0.2
  gae_lambda: 0.5
  max_grad_norm: 0.5
  standardize_advantages: true
  deviation_floor: 0.05
