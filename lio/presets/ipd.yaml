about: "prisoner's dilemma, 5 rounds"
run: {steps: 600_000, eval_steps: 10_000, keep_steps: 100_000}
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
  - for: [lio, lio_dec, lio_plus, designer]
    alg:
      max_incentive: 3
      incentive_layers: [16, 8]
      cost: penalty
      cost_weight: 0  # giving is free
  - for: [lio_plus, designer]
    alg:
      cost_weight: 3e-3
      cost_norm: l2
      entropy_coeff: 0.01
      epsilon_end: 0.3  # recipients go on trying D, which steadies the price of C
      epsilon_iterations: 500
  - for: [designer]
    alg: {lr_actor: 2e-3, cost_weight: 5e-4, epsilon_end: 0.1}
  - for: [exact_lio]  # it learns from no episodes
    run: {iterations: 500, eval_every: 5}
    alg: {lr_actor: 1e-4}
  - for: [pg_c, ac_c, lola_c]
    alg: {max_incentive: 3, incentive_layers: [16, 8]}
