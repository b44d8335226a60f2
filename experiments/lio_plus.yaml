# Each change of lio_plus, undone in turn. Run it with `lio study experiments/lio_plus.yaml`.
settings: {run.first_seed: 1000}
methods:
  lio_plus:
  uncentred: {base: lio_plus, alg.centre_advantages: false}
  one_episode:
    base: lio_plus
    alg.centre_advantages: false
    alg.episodes_per_update: 1
    alg.epsilon_iterations: 2000
    run.iterations: 15_000
    run.eval_every: 100
  unlimited_funds: {base: lio_plus, alg.funds: unlimited}
  far_sighted: {base: lio_plus, alg.gamma: 0.99}
  released_alpha: {base: lio_plus, alg.lr_actor: 1e-4}
  released_incentive_rate: {base: lio_plus, alg.lr_incentive: 1e-3}
  l1_cost: {base: lio_plus, alg.cost_norm: l1}
  no_cost: {base: lio_plus, alg.cost_weight: 0}
  frozen: {base: lio_plus, alg.lr_incentive: 0}
games:
  er_5_3:
    run.seeds: 8
    run.iterations: 1500
    methods:
      [lio_plus, uncentred, one_episode, far_sighted, released_alpha, released_incentive_rate, frozen]
  ipd: {run.seeds: 10, methods: [lio_plus, uncentred, l1_cost, no_cost]}
  cleanup_10x10:
    run.seeds: 4
    run.iterations: 500
    methods: [lio_plus, uncentred, unlimited_funds, frozen]
