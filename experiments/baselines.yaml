# The choice between the released and the fork's settings, in docs/baselines.md. Run it with `lio study`.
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
