# Six candidates on four games, as every rival in `lio study benchmark` gets.
base: coin_2/exchange
run: {seeds: 2, first_seed: 200, steps: 1_000_000, eval_steps: 500_000, final_eval_episodes: 100}
sweep:
  vary:
    base: [ipd_150/exchange, coin_2/exchange, coin_4/exchange, er_5_3/exchange]
    alg.self_interest: [0.2, 0.3, 0.4, 0.5, 0.6, null]
