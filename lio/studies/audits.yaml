# Would cooperation last where giving is free? The results are in docs/results.md.
settings: {run.first_seed: 1000, run.seeds: 5}
methods:
  lio:
  lio_auto: {run.steps: 200_000}
games: [er_3_2, ipd]
audit: {lio: 200_000, lio_auto: 200_000}
