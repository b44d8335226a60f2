# Would cooperation last where giving is free? It has those results of docs/results.md.
settings: {run.first_seed: 1000, run.seeds: 10}
methods:
  lio:
  lio_auto: {alg.lr_incentive: 2e-3}  # the rate of the committed runs
games: [er_3_2, ipd, coin_2]
audit: {lio: 300_000, lio_auto: 300_000}
