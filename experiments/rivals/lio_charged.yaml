# Six candidates on four games, as every rival in `lio study benchmark` gets.
base: coin_2/lio_charged
run: {seeds: 2, first_seed: 200, steps: 1_000_000, eval_steps: 500_000, final_eval_episodes: 100}
sweep:
  vary:
    base: [ipd_150/lio_charged, coin_2/lio_charged, coin_4/lio_charged, er_5_3/lio_charged]
    alg.max_incentive: [0.5, 2, 4]
    alg.lr_incentive: [1e-4, 1e-3]
