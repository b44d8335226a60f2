run:
  seeds: 20
  first_seed: 1000
  iterations: 3333
  eval_every: 167
  eval_episodes: 10
  final_eval_episodes: 100
  keep_every: 3333
  tensorboard: false
  wandb: null
  compile: true
  device: auto
  threads: null
  env_workers: 0
  env_timeout: 60.0
  shard_size: 10
env:
  name: dilemma
  factory: null
  reward_drift: null
  drift_iterations: null
  payoffs: [[[-1, -1], [-3, 0]], [[0, -3], [-2, -2]]]
  max_steps: 150
  success_above: null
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
