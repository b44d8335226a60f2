# The benchmark's second track, in docs/results.md: one agent uses the method beside plain learners.
# A game's metric is that agent's payoff. The methods have the settings of benchmark.yaml.
settings: {run.first_seed: 1000, run.seeds: 5, run.eval_steps: 100_000}
methods:
  lio_wages: &first {alg.may_pay: {0: [1]}}
  gifting: *first
  lio_charged: *first
  lio_auto: {<<: *first, alg.lr_incentive: 2e-3}  # the rate of the committed runs
  fixed_shares: *first
  exchange: *first
  lase: *first
  adalign: *first
  no_incentives:
games:
  ipd_150: {metric: net_return_0, run.steps: 1_000_000}
  er_2_1: {metric: net_return_0, run.steps: 500_000}
  coin_2: {metric: net_return_0, run.steps: 1_000_000}
  basin:
    base: outside
    env.factory: basin:Basin
    metric: net_return_1
    run.steps: 600_000
    run.final_eval_episodes: 2000
    methods:
      lio_wages: &fishery {alg.may_pay: {1: [0, 2, 3]}}
      gifting: *fishery
      lio_charged: *fishery
      lio_auto: *fishery
      fixed_shares: *fishery
      exchange: *fishery
      lase: *fishery
      adalign: *fishery
      no_incentives:
