# The results of docs/lio_wages.md. experiments/wages_ablations.py has the ablations.
settings: {run.first_seed: 1000, run.seeds: 20, run.eval_steps: 100_000, run.keep_steps: 1_000_000}
methods:
  no_incentives: {run.seeds: 5}
  lio_wages:
games:
  basin: &by_hand
    base: outside
    env.factory: basin:Basin
    run.final_eval_episodes: 2000
    methods: [lio_wages]
  strangers: {<<: *by_hand, env.factory: economies:Strangers}
  saddle: {<<: *by_hand, env.factory: economies:Saddle}
  crew: {<<: *by_hand, env.factory: economies:Crew}
  disaster: {<<: *by_hand, env.factory: economies:Disaster, run.final_eval_episodes: 10_000}
  rivers_20: &rivers
    <<: *by_hand
    env.factory: economies:Rivers
    run.seeds: 2
    run.final_eval_episodes: 200
  rivers_50: {<<: *rivers, env.pairs: 25, run.seeds: 1}
  er_2_1:
    methods: &pair {no_incentives: {run.steps: 300_000}, lio_wages: {}}
  er_3_2: {methods: *pair}
  er_5_3: {methods: *pair}
  er_10_5:
    methods: {no_incentives: {run.seeds: 3, run.steps: 200_000}, lio_wages: {run.seeds: 5}}
  stag_hunt: {methods: *pair}
  public_goods:
    base: ipd
    env.factory: public_goods:PublicGoods
    env.n_agents: 5
    env.growth: 3.4
    methods: *pair
  ipd:
    methods: {no_incentives: {run.steps: 1_000_000}, lio_wages: {}}
  lighthouse:
    base: outside
    env.factory: lighthouse:Lighthouse
    env.max_steps: 5
    run.steps: 200_000
    methods: {no_incentives: {}, lio_wages: {run.seeds: 5}}
  river:
    base: outside
    env.factory: river:River
    env.max_steps: 60
    methods:
      no_incentives: {run.seeds: 3, run.steps: 100_000}
      lio_wages: {run.seeds: 3, run.steps: 300_000}
  coin_2:
    metric: own_coin_share
    methods: {no_incentives: {}, lio_wages: {run.seeds: 5}}
  coin_4:
    metric: own_coin_share
    methods: {no_incentives: {run.seeds: 3, run.steps: 1_000_000}, lio_wages: {run.seeds: 3}}
  cleanup_10x10:
    methods:
      no_incentives: {run.seeds: 3, run.steps: 500_000}
      lio_wages: {run.seeds: 3, run.steps: 1_000_000}
  harvest_12:
    methods: {no_incentives: {run.seeds: 2}, lio_wages: {run.seeds: 1}}
  ssd_cleanup:
    run.eval_steps: 500_000
    methods:
      no_incentives: {run.seeds: 3, run.steps: 500_000}
      lio_wages: {run.seeds: 2, run.steps: 3_000_000}
  # Five times the usual steps, and the same first seeds.
  basin-long:
    <<: *by_hand
    run.steps: 3_000_000
    run.eval_steps: 600_000
    methods: &few {lio_wages: {run.seeds: 3}}
  ipd-long: {base: ipd, run.steps: 3_000_000, run.eval_steps: 600_000, methods: *few}
  er_3_2-long: {base: er_3_2, run.steps: 2_500_000, run.eval_steps: 500_000, methods: *few}
  coin_2-long:
    base: coin_2
    metric: own_coin_share
    run.steps: 5_000_000
    run.eval_steps: 1_000_000
    methods: *few
  er_2_1-audit: {base: er_2_1, methods: *few}
audit:
  ipd-long/lio_wages: 200_000
  coin_2-long/lio_wages: 200_000
  er_2_1-audit/lio_wages: 200_000
