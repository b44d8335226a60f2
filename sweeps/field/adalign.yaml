# Six candidates on four games, as every method of `lio reproduce field` gets.
base: coin_2/adalign_field
run: {seeds: 2, first_seed: 200, final_eval_episodes: 100}
sweep:
  vary:
    base: [ipd_150/adalign_field, coin_2/adalign_field, coin_4/adalign_field, er_5_3/adalign_field]
    alg.alignment_weight: [0.3, 1, 3]
    alg.alignment_past: [mean, discounted]
