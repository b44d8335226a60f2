# Methods that every game has. A game's file holds its own numbers for them.
lio:
  about: LIO, with the released settings
  alg: {name: lio}
lio_ac:
  about: LIO with actor-critic learners
  base: lio
  alg: {learner: actor_critic}
lio_dec:
  about: decentralised LIO, whose givers model their recipients
  base: lio
  alg: {recipient_model: opponent_model}

# A game gives these the length of their runs, and nothing else. An iteration of `auto` plays two
# batches of 300 steps, and one of `control` plays one.
auto:
  same_in_every_game: true
  run: {iterations: 330, eval_every: 10, keep_every: 30}
lio_auto:
  about: LIO without units, with one setting for all games; start here with a new game
  base: auto
  alg: {name: lio_auto}
fixed_shares:
  about: "a control for lio_auto: its shares stay where they start"
  base: lio_auto
  alg: {lr_incentive: 0}
control:
  same_in_every_game: true
  run: {iterations: 660, eval_every: 20, keep_every: 1000}
no_incentives:
  about: "a control for lio_auto: its learners alone"
  base: control
  alg: {name: no_incentives}
summed_reward:
  about: "a control for lio_auto: its learners, on the summed reward"
  base: control
  alg: {name: summed_reward}

# The methods of `lio reproduce field`. Each has lio_auto's networks and one setting for all games.
lio_field:
  about: the published LIO, with one setting for all games
  same_in_every_game: true
  alg:
    name: lio
    policy_layers: [32, 32]
    incentive_layers: [32, 32]
    conv_filters: 0
    lr_actor: 1e-4
    lr_cost: 0
field:  # lio_auto's learner, which a test compares with this
  base: control
  alg:
    learner: ppo
    ppo_epochs: 1
    batch_steps: 300
    normalize_rewards: true
    policy_layers: [32, 32]
    conv_filters: 0
    weight_init: small_output
    gamma: 0.95
    gae_lambda: 0.5
    standardize_advantages: true
    deviation_floor: 0.05
    entropy_coeff: 0.03
    epsilon_start: 0
    epsilon_end: 0
    lr_actor: 1e-3
    lr_critic: 3e-3
mate_field:
  about: MATE, on lio_auto's learner
  base: field
  alg: {name: mate, token: 0.25}
drive_field:
  about: DRIVE, on lio_auto's learner
  base: field
  alg: {name: drive}
exchange_field:
  about: reward exchange, on lio_auto's learner
  base: field
  alg: {name: exchange, self_interest: 0.3}
svo_field:
  about: social value orientation, on lio_auto's learner
  base: field
  alg: {name: svo, svo_weight: 0.5, svo_angle: 1.571}
lase_field:
  about: LASE, on lio_auto's learner
  base: field
  alg: {name: lase, lr_q: 5e-4, lr_imagination: 3e-5}
adalign_field:
  about: Advantage Alignment, on lio_auto's learner
  base: field
  alg:
    name: adalign
    standardize_advantages: false  # it standardises all agents together
    alignment_weight: 3
    alignment_past: discounted
ia_field:
  about: inequity aversion, on lio_auto's learner
  base: field
  alg: {name: inequity_aversion, guilt: 1, envy: 0}

# With ten episodes an update, the games give these and `batches` a tenth of the iterations.
lio_plus:
  about: LIO with centred advantages, tuned on the paper's games
  base: lio
  run: {keep_every: 1000}
  alg: {episodes_per_update: 10, centre_advantages: true}
designer:
  about: plain learners, paid by one giver outside the game
  base: lio_plus
  alg: {name: designer, givers: null}

# Baselines play one rollout per iteration, so each game doubles their iterations.
baseline:
  alg: {name: independent, target_rate: 0.01}
pg:
  about: independent policy gradient
  base: baseline
  alg: {learner: policy_gradient}
ac:
  about: independent actor-critic
  base: baseline
  alg: {learner: actor_critic}
discrete:
  base: baseline
  alg: {name: discrete_gifts}
pg_d:
  about: policy gradient with discrete gifts
  base: discrete
  alg: {learner: policy_gradient}
ac_d:
  about: actor-critic with discrete gifts
  base: discrete
  alg: {learner: actor_critic}
continuous:
  base: baseline
  alg: {name: continuous_gifts, gift_cost: 1}
pg_c:
  about: policy gradient with continuous gifts
  base: continuous
  alg: {learner: policy_gradient}
ac_c:
  about: actor-critic with continuous gifts
  base: continuous
  alg: {learner: actor_critic}
ia:
  about: inequity aversion
  base: baseline
  alg: {name: inequity_aversion}
central:
  about: one learner of the joint action
  base: baseline
  alg: {name: central}
shared:
  about: independent learners on the summed reward
  base: baseline
  alg: {name: shared}
batches:
  base: baseline
  run: {keep_every: 1000}
  alg: {episodes_per_update: 10}
mate:
  about: actor-critic learners that exchange tokens when content
  base: batches
  alg: {name: mate, learner: actor_critic, target_rate: 0.02}
ppo:
  about: independent PPO
  base: batches
  alg:
    learner: ppo
    standardize_advantages: true
    gamma: 0.99
    ppo_epochs: 10
    lr_actor: 1.5e-3
    lr_critic: 1e-2
    entropy_coeff: 0.01
    epsilon_start: 0
    epsilon_end: 0

# MATE's and DRIVE's own learner and settings.
mc:
  about: independent learners of the kind in MATE's and DRIVE's experiments
  base: batches
  alg:
    learner: monte_carlo
    policy_layers: [64, 64]
    hidden_activation: elu
    weight_init: fan_in
    lr_actor: 1e-3
    lr_critic: 1e-3
    max_grad_norm: 1
    entropy_coeff: 0
    epsilon_start: 0
    epsilon_end: 0
drive:
  about: DRIVE, on its own learner
  base: mc
  alg: {name: drive, standardize_advantages: true, deviation_floor: 1.2e-7}

# The rivals on one learner, that of GAME/ppo.
mate_ppo:
  about: MATE, on PPO
  base: ppo
  alg: {name: mate}
drive_ppo:
  about: DRIVE, on PPO
  base: ppo
  alg: {name: drive}
exchange:
  about: reward exchange, on PPO
  base: ppo
  alg: {name: exchange}
svo:
  about: social value orientation, on PPO
  base: ppo
  alg: {name: svo}
lase:
  about: LASE, on PPO
  base: ppo
  alg: {name: lase}
adalign:
  about: Advantage Alignment, on PPO with its authors' epochs, clipping and entropy
  base: ppo
  alg:
    name: adalign
    standardize_advantages: false  # it standardises all agents together
    ppo_epochs: 2
    ppo_clip: 0.1
    entropy_coeff: 0.1

lola:
  alg:
    learner: policy_gradient
    episodes_per_update: 50
    gift_cost: 1
    epsilon_start: 0
    epsilon_end: 0
    entropy_coeff: 0
    lr_critic: 0.1  # of the linear baseline
    lr_actor: 0.01
lola_d:
  about: LOLA with discrete gifts
  base: lola
  alg: {name: lola_discrete, lr_lookahead: 1}
lola_c:
  about: LOLA with continuous gifts
  base: lola
  alg: {name: lola_continuous, lr_lookahead: 0.1}

# Value-based teams learn from replay, so they update less often on as many episodes.
team:
  alg: {episodes_per_update: 20, epsilon_start: 1.0, epsilon_end: 0.05, epsilon_iterations: 1000}
iql:
  about: independent Q-learning on the team's reward
  base: team
  alg: {name: iql}
vdn:
  about: Q-learning of the sum of the agents' utilities
  base: team
  alg: {name: vdn}
qmix:
  about: Q-learning of a monotonic mix of the agents' utilities
  base: team
  alg: {name: qmix}
