# The runs of the paper's figures. Methods whose settings were searched run on seeds from 1000.
methods:
  lio:
  lio_dec:
  lio_vs_pg: {base: lio, alg.givers: [0]}
  exact_lio:
  pg:
  pg_d:
  pg_c:
  ac:
  ac_d:
  ac_c:
  ia:
  lola_d:
  lola_c:
  central:
  iql:
  vdn:
  qmix:
  lio_plus: &searched {run.first_seed: 1000}
  designer: *searched
  mate: {<<: *searched, alg.learner: actor_critic, alg.episodes_per_update: 10}
games:
  ipd:
    methods:
      lio:
      lio_vs_pg:
      exact_lio:
      pg:
      lio_plus:
      designer:
      mate:  # tuned for each game, as lio_plus was
        alg.token: 1.5
        alg.entropy_coeff: 0.01
        alg.epsilon_end: 0.1
        alg.epsilon_iterations: 1000
  er_2_1:
    methods: &rooms
      <<: &every_room
        lio:
        pg:
        lio_plus:
        designer:
        mate:
          alg.token: 4
          alg.gamma: 0.8
          alg.lr_actor: 1.5e-3
          alg.lr_critic: 3e-3
          alg.epsilon_iterations: 400
          alg.policy_layers: [32, 16]
      lio_dec:
      pg_d:
      pg_c:
      lola_d:
      lola_c:
      central:
      iql:
      vdn:
      qmix:
  er_3_2: {methods: *rooms}
  er_5_3: {methods: {<<: *every_room, lio: *searched, pg: *searched}}
  er_10_5: {methods: {lio_plus: {run.seeds: 10}}}
  er_asymmetric: {methods: [lio, pg]}
  cleanup_7x7:
    methods:
      <<: &baselines {ac: {}, ac_d: {}, ac_c: {}, ia: {}, central: {}}
      lio: {run.seeds: 10}
      lio_plus: {run.seeds: 10}
  cleanup_10x10: {methods: {<<: *baselines, lio: *searched, lio_plus: {}}}
