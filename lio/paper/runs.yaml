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

ssd_cleanup/ppo:
  base: ssd_cleanup/no_incentives
  alg.learner: ppo
  alg.episodes_per_update: 4
  alg.ppo_epochs: 4
  alg.lr_actor: 1e-3
  alg.lr_critic: 1e-3
  alg.conv_filters: 0
  alg.policy_layers: [32, 32]

# In the benchmark, LIO has one setting for all games, and the other methods' networks.
field/*/lio:
  alg.learner: policy_gradient
  alg.gamma: 0.99
  alg.epsilon_end: 0.1
  alg.lr_actor: 1e-4
  alg.lr_cost: 0
  alg.conv_filters: 0
  alg.policy_layers: [32, 32]
  alg.incentive_layers: [32, 32]

# On Harvest, DRIVE's authors use their rule with tokens.
field/harvest_12/drive:
  base: harvest_12/drive_tokens
