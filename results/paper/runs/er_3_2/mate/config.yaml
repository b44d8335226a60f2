run:
  seeds: 20
  first_seed: 1000
  iterations: 10000
  eval_every: 20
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
  name: escape_room
  factory: null
  n_agents: 3
  min_at_lever: 2
  max_steps: 5
  random_start: false
alg:
  name: mate
  factory: null
  episodes_per_update: 10
  epsilon_start: 0.5
  epsilon_end: 0.1
  epsilon_iterations: 400.0
  reward_scale: 1.0
  normalize_observations: false
  seats: {}
  gamma: 0.8
  policy_layers: [32, 16]
  conv_filters: 6
  memory: null
  memory_units: 32
  sees_previous_action: false
  sees_previous_reward: false
  policies: {}
  learner: actor_critic
  lr_actor: 0.0015
  entropy_coeff: 0.01
  lr_critic: 0.003
  target_rate: 0.02
  token: 4.0
