# Six candidates on four games, as every rival in `lio study benchmark` gets.
base: coin_2/ia
run: {seeds: 2, first_seed: 200, steps: 1_000_000, eval_steps: 500_000, final_eval_episodes: 100}
sweep:
  vary:
    base: [ipd_150/ia, coin_2/ia, coin_4/ia, er_5_3/ia]
    alg.guilt: [0.05, 0.3, 1]
    alg.envy: [0, 0.5]
