# Six candidates on four games, as every rival in `lio study benchmark` gets.
base: coin_2/gifting
run: {seeds: 2, first_seed: 200, final_eval_episodes: 100}
sweep:
  vary:
    base: [ipd_150/gifting, coin_2/gifting, coin_4/gifting, er_5_3/gifting]
    alg.max_incentive: [0.125, 0.25, 0.5, 1, 2, 4]
