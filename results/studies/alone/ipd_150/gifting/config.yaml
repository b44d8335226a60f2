run:
  seeds: 5
  first_seed: 1000
  steps: 1000000
  eval_steps: 100000
  keep_steps: 150000
  iterations: 1666
  eval_every: 166
  eval_episodes: 10
  final_eval_episodes: 100
  keep_every: 250
  tensorboard: false
  wandb: null
  compile: true
  device: auto
  threads: 1
  env_workers: 0
  env_timeout: 60.0
  shard_size: 3
env:
  name: dilemma
  factory: null
  reward_drift: null
  drift_iterations: null
  payoffs:
  - - - -1
      - -1
    - - -3
      - 0
  - - - 0
      - -3
    - - -2
      - -2
  max_steps: 150
  success_above: null
alg:
  name: gifting
  factory: null
  episodes_per_update: 1
  batch_steps: 600
  epsilon_start: 0.0
  epsilon_end: 0.0
  epsilon_iterations: 1000.0
  reward_scale: 1.0
  normalize_observations: true
  normalize_rewards: true
  reward_memory: 0.98
  normalized_size: 1.0
  seats: {}
  gamma: null
  policy_layers:
  - 32
  - 32
  hidden_activation: relu
  weight_init: small_output
  conv_filters: 0
  memory: null
  memory_units: 32
  sees_previous_action: false
  sees_previous_reward: false
  policies: {}
  learner: shared
  lr_actor: 0.002
  entropy_coeff: 0.012
  lr_critic: 0.002
  gae_lambda: 0.85
  ppo_epochs: 2
  deviation_floor: 0.05
  max_grad_norm: 1e+30
  standardize_advantages: true
  ppo_clip: 0.2
  minibatches: 2
  outlier_limit: 10.0
  warmup_iterations: 60.0
  rare_below: 0.002
  barrier_weight: 0.03
  least_agreement: 0.17
  may_pay:
    '0':
    - 1
  givers: null
  max_incentive: 0.5
  gift_cost: 1.0
