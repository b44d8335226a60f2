run:
  seeds: 20
  first_seed: 0
  iterations: 500
  eval_every: 5
  eval_episodes: 10
  final_eval_episodes: 1000
  keep_every: 10000
  compile: true
  device: auto
  threads: null
  shard_size: 10
env:
  name: matrix
  factory: null
  payoffs: [[[-1, -1], [-3, 0]], [[0, -3], [-2, -2]]]
  max_steps: 5
  success_above: -11.0
alg:
  name: exact_lio
  factory: null
  episodes_per_update: 1
  epsilon_start: 1.0
  epsilon_end: 0.01
  epsilon_iterations: 5000.0
  gamma: 0.99
  lr_actor: 0.0001
  lr_incentive: 0.01
  max_incentive: 3.0
