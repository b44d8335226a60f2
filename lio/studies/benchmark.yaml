# The benchmark of learned incentives, in docs/results.md. Methods are not tuned for each game.
settings: {run.first_seed: 1000, run.seeds: 10, run.eval_steps: 100_000}
methods:
  lio_wages:
  gifting:
  lio_charged:
  lio_auto: {alg.lr_incentive: 2e-3}  # the rate of the committed runs
  fixed_shares:
  drive: {alg.deviation_floor: 1.2e-7, alg.entropy_coeff: 0.03}  # the winner of its search
  mate:
  lio_one_setting:  # the paper's algorithm and learner, on the other methods' networks
    base: lio
    alg.learner: policy_gradient
    alg.gamma: 0.99
    alg.epsilon_end: 0.1
    alg.epsilon_start: 0.5
    alg.epsilon_iterations: 1000
    alg.entropy_coeff: 0.01
    alg.lr_incentive: 1e-3
    alg.max_incentive: 2
    alg.lr_actor: 1e-4
    alg.lr_cost: 0
    alg.conv_filters: 0
    alg.policy_layers: [32, 32]
    alg.incentive_layers: [32, 32]
  summed_reward:
  exchange:
  lase:
  svo:
  ia:
  adalign:
  no_incentives:
games:
  ipd_150: {metric: cooperation, run.steps: 1_000_000}
  er_5_3: {run.steps: 500_000}
  coin_2: {metric: own_coin_share, run.steps: 1_000_000}
  coin_4: {metric: own_coin_share, run.steps: 1_500_000, run.seeds: 5}
  harvest_12:  # this game and the next are slow to train, so they have few seeds
    metric: sustainability
    run.steps: 1_000_000
    run.seeds: 2
    methods:  # a game's own list replaces the one above, so it names them all; settings add up
      lio_wages:
      gifting:  # gifts to any of eleven would be too many actions, so each pays the next four
        alg.may_pay: {
          0: [1, 2, 3, 4], 1: [2, 3, 4, 5], 2: [3, 4, 5, 6], 3: [4, 5, 6, 7],
          4: [5, 6, 7, 8], 5: [6, 7, 8, 9], 6: [7, 8, 9, 10], 7: [8, 9, 10, 11],
          8: [9, 10, 11, 0], 9: [10, 11, 0, 1], 10: [11, 0, 1, 2], 11: [0, 1, 2, 3]}
      lio_charged:
      lio_auto:
      fixed_shares:
      drive: {base: drive_tokens}  # its authors' rule for this game
      mate:
      lio_one_setting:
      summed_reward:
      exchange:
      lase:
      svo:
      ia:
      adalign:
      no_incentives:
  ssd_cleanup: {run.steps: 1_500_000, run.seeds: 2, run.eval_steps: 150_000}
