# Six candidates on four games, as every method of `lio reproduce field` gets.
# DRIVE has no setting of its own, so these are the two in which its authors' learner differs most.
base: coin_2/drive_field
run: {seeds: 2, first_seed: 200, final_eval_episodes: 100}
sweep:
  vary:
    base: [ipd_150/drive_field, coin_2/drive_field, coin_4/drive_field, er_5_3/drive_field]
    alg.deviation_floor: [1.2e-7, 0.05]
    alg.entropy_coeff: [0, 0.01, 0.03]
