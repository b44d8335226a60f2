# Six candidates on four games, as every method of `lio study benchmark` gets.
base: coin_2/lio_auto
run: {seeds: 2, first_seed: 200, steps: 1_000_000, eval_steps: 500_000, final_eval_episodes: 100}
sweep:
  vary:
    base: [ipd_150/lio_auto, coin_2/lio_auto, coin_4/lio_auto, er_5_3/lio_auto]
    alg.lr_incentive: [1e-3, 2e-3, 4e-3]
    alg.cost_weight: [5e-4, 1.5e-3]
