about: "iterated prisoner's dilemma, 5 rounds (optimum -10)"
run: {iterations: 60_000, eval_every: 1000}
env:
  name: matrix
  payoffs:  # action 0 cooperates
    - [[-1, -1], [-3, 0]]
    - [[0, -3], [-2, -2]]
  success_above: -11
alg:
  lr_actor: 1e-3
  entropy_coeff: 0.1
  epsilon_start: 1.0
  epsilon_end: 0.01
  epsilon_iterations: 5000
  policy_layers: [16, 8]
methods:
  lio:
    alg:
      max_incentive: 3
      incentive_layers: [16, 8]
      cost: penalty
      cost_weight: 0  # giving is free
  lio_plus:
    run: {iterations: 6000, eval_every: 100}
    alg:
      cost_weight: 3e-3
      cost_norm: l2
      entropy_coeff: 0.01
      epsilon_end: 0.3  # recipients go on trying D, which steadies the price of C
      epsilon_iterations: 500
  designer:
    alg: {lr_actor: 2e-3, cost_weight: 5e-4, epsilon_end: 0.1}
  batches:
    run: {iterations: 12_000, eval_every: 200}
  mate:
    alg: {token: 1.5, entropy_coeff: 0.01, epsilon_end: 0.1, epsilon_iterations: 1000}
  lio_vs_pg:
    about: agent 0 is LIO, and agent 1 a plain learner
    base: lio
    alg: {givers: [0]}
  exact_lio:
    about: LIO with exact values and no networks
    run: {iterations: 500, eval_every: 5}
    alg: {name: exact_lio, lr_actor: 1e-4}
  baseline:
    run: {iterations: 120_000, eval_every: 2000}
  continuous:
    alg: {max_incentive: 3, incentive_layers: [16, 8]}
  lola:
    run: {iterations: 2400, eval_every: 40}
  lola_c:
    alg: {max_incentive: 3, incentive_layers: [16, 8]}
  team:
    run: {iterations: 6000, eval_every: 100}
