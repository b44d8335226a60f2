# The results of docs/lio_wages.md: the method, its controls and its ablations.
settings: {run.first_seed: 1000, run.seeds: 5, run.eval_steps: 100_000, run.keep_steps: 1_000_000}
methods:
  no_incentives:
  summed_reward:
  lio_wages:
  frozen: {base: lio_wages, alg.lr_incentive: 0}
  stingy: {base: lio_wages, alg.first_rate: -3, alg.first_keep: 4, run.steps: 2_000_000}
  no_shares: {base: lio_wages, alg.first_keep: 50}
  no_wages: {base: lio_wages, alg.first_rate: -50}
games:
  er_2_1:
    run.steps: 500_000
    methods:
      <<: &pair {no_incentives: {run.steps: 300_000}, lio_wages: {run.seeds: 20}}
      frozen:
      stingy:
  er_3_2: &small {run.steps: 500_000, methods: *pair}
  er_5_3: *small
  er_10_5: {run.steps: 200_000, methods: {no_incentives: {run.seeds: 3}, lio_wages: {run.seeds: 10}}}
  stag_hunt: *small
  public_goods:
    base: ipd
    env.factory: public_goods:PublicGoods
    env.n_agents: 5
    env.growth: 3.4
    run.steps: 500_000
    methods: {<<: *pair, stingy: {run.seeds: 3}}
  ipd:
    run.steps: 1_000_000
    methods:
      no_incentives:
      summed_reward:
      lio_wages: {run.seeds: 20}
      frozen:
      stingy:
      no_wages:
  lighthouse:
    base: outside
    env.factory: lighthouse:Lighthouse
    env.max_steps: 5
    run.steps: 200_000
    methods: [no_incentives, lio_wages]
  river:
    base: outside
    env.factory: river:River
    env.max_steps: 60
    run.seeds: 3
    run.steps: 200_000
    methods:
      no_incentives: {run.steps: 100_000}
      lio_wages:
      stingy: {run.seeds: 1, run.steps: 1_200_000}
  coin_2:
    metric: own_coin_share
    methods:
      no_incentives:
      lio_wages:
      frozen: &three {run.seeds: 3}
      stingy: *three
      no_shares: *three
      no_wages: *three
  coin_4:
    metric: own_coin_share
    methods: {no_incentives: {run.seeds: 3, run.steps: 1_000_000}, lio_wages: {}}
  cleanup_10x10:
    run.seeds: 3
    methods: {no_incentives: {run.steps: 500_000}, lio_wages: {run.steps: 1_500_000}}
  harvest_12: {run.seeds: 2, methods: [no_incentives, lio_wages]}
  ssd_cleanup:
    run.seeds: 3
    run.eval_steps: 500_000
    methods: {no_incentives: {run.steps: 500_000}, lio_wages: {run.steps: 5_000_000}}
  er_2_1-long: {base: er_2_1, run.steps: 2_000_000, methods: [lio_wages, frozen]}
  ipd-long: &long
    base: ipd
    run.seeds: 3
    run.steps: 5_000_000
    run.eval_steps: 500_000
    methods: [lio_wages]
  er_3_2-long: {<<: *long, base: er_3_2}
  coin_2-long: {<<: *long, base: coin_2, metric: own_coin_share}
audit:
  ipd-long/lio_wages: 200_000
  er_3_2-long/lio_wages: 200_000
  coin_2-long/lio_wages: 200_000
