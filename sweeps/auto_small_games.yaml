# Whether the rising cost harms the small games.
base: er_2_1/lio_auto
run: {seeds: 8, final_eval_episodes: 200}
sweep:
  vary:
    base: [ipd/lio_auto, er_3_2/lio_auto, er_5_3/lio_auto]
    alg.cost_growth: [0, 0.01]
