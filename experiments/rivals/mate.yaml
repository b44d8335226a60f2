# Six candidates on four games, as every rival in `lio study benchmark` gets.
base: coin_2/mate
run: {seeds: 2, first_seed: 200, steps: 1_000_000, eval_steps: 500_000, final_eval_episodes: 100}
sweep:
  vary:
    base: [ipd_150/mate, coin_2/mate, coin_4/mate, er_5_3/mate]
    alg.token: [0.25, 0.5, 1, 1.5, 2, 4]
