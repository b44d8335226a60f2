# Whether the rising cost harms the small games.
base: er_2_1/lio_auto
run: {seeds: 8, iterations: 500, final_eval_episodes: 200}
alg: {gae_lambda: 0.8, cost_weight: 3e-3}
sweep:
  vary:
    base: [ipd/lio_auto, er_3_2/lio_auto, er_5_3/lio_auto]
    alg.cost_growth: [0, 0.01]
