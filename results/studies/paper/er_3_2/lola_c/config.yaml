run:
  seeds: 20
  first_seed: 0
  iterations: 2000
  eval_every: 4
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
  name: lola_continuous
  factory: null
  episodes_per_update: 50
  epsilon_start: 0.0
  epsilon_end: 0.0
  epsilon_iterations: 1000.0
  learner: policy_gradient
  gamma: 0.99
  lr_actor: 0.01
  entropy_coeff: 0.0
  lr_critic: 0.1
  target_rate: 0.02
  policy_layers: [64, 32]
  conv_filters: 6
  givers: null
  max_incentive: 2.0
  gift_cost: 1.0
  incentive_layers: [64, 16]
  lr_lookahead: 0.1
