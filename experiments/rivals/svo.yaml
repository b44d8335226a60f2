# Six candidates on four games, as every rival in `lio study benchmark` gets.
base: coin_2/svo
run: {seeds: 2, first_seed: 200, steps: 1_000_000, eval_steps: 500_000, final_eval_episodes: 100}
sweep:
  vary:
    base: [ipd_150/svo, coin_2/svo, coin_4/svo, er_5_3/svo]
    alg.svo_weight: [0.5, 1.5, 3]
    alg.svo_angle: [0.785, 1.571]
