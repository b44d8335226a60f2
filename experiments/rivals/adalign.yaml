# Six candidates on four games, as every rival in `lio study benchmark` gets.
base: coin_2/adalign
run: {seeds: 2, first_seed: 200, steps: 1_000_000, eval_steps: 500_000, final_eval_episodes: 100}
sweep:
  vary:
    base: [ipd_150/adalign, coin_2/adalign, coin_4/adalign, er_5_3/adalign]
    alg.alignment_weight: [1, 3, 10]
    alg.alignment_past: [mean, discounted]
