# LASE's Q has far fewer steps in a preset than in its authors' runs, so it may need a higher rate.
base: ipd_150/lase
run: {seeds: 2, eval_every: 110}
sweep:
  vary:
    base: [ipd_150/lase, coin_2/lase]
    alg.lr_q: [5e-5, 1e-3]
