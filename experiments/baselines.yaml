# The released settings of the paper's baselines, against a later fork's. Run it with `lio study`.
# Mean returns, released and fork:   er_2_1         er_3_2                cleanup_7x7
#                              pg    -2.00  -0.77   -2.41  -2.13    ac_d  1.94  1.49
#                              pg_d  -1.90  -1.98   -1.90  -2.74    ac_c  2.18  1.56
# On Cleanup single seeds range from 0.5 to 3.7, so these runs do not tell the two apart.
settings: {run.first_seed: 500, run.seeds: 10, run.iterations: 30_000}
methods:
  pg_released: &released
    base: pg
    alg.lr_actor: 1e-3
    alg.epsilon_start: 1
    alg.epsilon_end: 0.1
    alg.epsilon_iterations: 1000
  pg_fork: &fork
    base: pg
    alg.lr_actor: 1e-4
    alg.epsilon_start: 0.5
    alg.epsilon_end: 0.05
    alg.epsilon_iterations: 100
  pg_d_released: {<<: *released, base: pg_d}
  pg_d_fork: {<<: *fork, base: pg_d}
  ac_d_released: {base: ac_d, alg.lr_actor: 1e-3}
  ac_d_fork: {base: ac_d, alg.lr_actor: 1e-4}
  ac_c_released: {base: ac_c, alg.lr_actor: 1e-3}
  ac_c_fork: {base: ac_c, alg.lr_actor: 1e-4}
games:
  er_2_1: &room {methods: [pg_released, pg_fork, pg_d_released, pg_d_fork]}
  er_3_2: *room
  cleanup_7x7:
    run.seeds: 2
    run.iterations: 10_000
    methods: [ac_d_released, ac_d_fork, ac_c_released, ac_c_fork]
