# Six candidates on four games, as every rival in `lio study benchmark` gets.
base: coin_2/lase
run: {seeds: 2, first_seed: 200, steps: 1_000_000, eval_steps: 500_000, final_eval_episodes: 100}
sweep:
  vary:
    base: [ipd_150/lase, coin_2/lase, coin_4/lase, er_5_3/lase]
    alg.lr_q: [5e-5, 5e-4, 3e-3]
    alg.lr_imagination: [3e-5, 1e-3]
