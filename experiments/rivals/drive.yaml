# Six candidates on four games, as every rival in `lio study benchmark` gets.
# DRIVE has no setting of its own, so these are the two in which its authors' learner differs most.
base: coin_2/drive
run: {seeds: 2, first_seed: 200, steps: 1_000_000, eval_steps: 500_000, final_eval_episodes: 100}
sweep:
  vary:
    base: [ipd_150/drive, coin_2/drive, coin_4/drive, er_5_3/drive]
    alg.deviation_floor: [1.2e-7, 0.05]
    alg.entropy_coeff: [0, 0.01, 0.03]
