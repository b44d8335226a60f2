run:
  seeds: 5
  first_seed: 0
  iterations: 50000
  eval_every: 1000
  eval_episodes: 10
  final_eval_episodes: 100
  keep_every: 10000
  compile: true
  device: auto
  threads: 2
  shard_size: 1
env:
  name: cleanup
  factory: null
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
  name: inequity_aversion
  factory: null
  episodes_per_update: 1
  epsilon_start: 0.5
  epsilon_end: 0.05
  epsilon_iterations: 1000.0
  normalize_observations: false
  seats: {}
  learner: actor_critic
  gamma: 0.99
  lr_actor: 0.001
  entropy_coeff: 0.1
  lr_critic: 0.001
  target_rate: 0.01
  policy_layers: [64, 64]
  conv_filters: 6
  envy: 0.0
  guilt: 0.05
  trace_decay: 0.95
