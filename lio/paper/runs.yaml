# The figures' runs that are not a preset as it stands, with their overrides.
ipd/lio_vs_pg:
  base: ipd/lio
  alg.givers: [0]

# MATE, tuned for these games as lio_plus was.
er_2_1/mate: &room
  alg.learner: actor_critic
  alg.episodes_per_update: 10
  alg.token: 4
  alg.gamma: 0.8
  alg.lr_actor: 1.5e-3
  alg.lr_critic: 3e-3
  alg.epsilon_iterations: 400
  alg.policy_layers: [32, 16]
er_3_2/mate: *room
er_5_3/mate: *room
ipd/mate:
  alg.learner: actor_critic
  alg.episodes_per_update: 10
  alg.token: 1.5
  alg.entropy_coeff: 0.01
  alg.epsilon_end: 0.1
  alg.epsilon_iterations: 1000
