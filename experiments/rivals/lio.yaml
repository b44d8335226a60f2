# Six candidates on four games, as every rival in `lio study benchmark` gets.
base: coin_2/lio
run: {seeds: 2, first_seed: 200, final_eval_episodes: 100}
alg:
  learner: policy_gradient
  gamma: 0.99
  epsilon_end: 0.1
  epsilon_start: 0.5
  epsilon_iterations: 1000
  entropy_coeff: 0.01
  lr_incentive: 1e-3
  max_incentive: 2
  conv_filters: 0
  policy_layers: [32, 32]
  incentive_layers: [32, 32]
sweep:
  vary:
    base: [ipd_150/lio, coin_2/lio, coin_4/lio, er_5_3/lio]
    alg.lr_actor: [1e-4, 1e-3, 1e-2]
    alg.lr_cost: [0, 1e-4]
