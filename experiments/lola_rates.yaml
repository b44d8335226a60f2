# LOLA's two rates, which have another scale here than in the 2020 program.
base: er_2_1/lola_d
run: {seeds: 6, first_seed: 500, iterations: 500}
sweep:
  vary:
    base: [er_2_1/lola_d, er_2_1/lola_c]
    alg.lr_actor: [0.01, 0.1]
    alg.lr_lookahead: [0.01, 0.1, 1]
