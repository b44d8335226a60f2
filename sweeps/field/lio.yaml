# Six candidates on four games, as every method of `lio reproduce field` gets.
base: coin_2/lio_field
run: {seeds: 2, first_seed: 200, final_eval_episodes: 100}
sweep:
  vary:
    base: [ipd_150/lio_field, coin_2/lio_field, coin_4/lio_field, er_5_3/lio_field]
    alg.lr_actor: [1e-4, 1e-3, 1e-2]
    alg.lr_cost: [0, 1e-4]
