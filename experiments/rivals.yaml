# MATE and DRIVE as published, for the table in docs/baselines.md. Run it with `lio study`.
settings:
  alg.learner: monte_carlo
  run.seeds: 10
  run.first_seed: 1000
  run.iterations: 4000  # the length of DRIVE's experiments
  run.eval_every: 100
  run.shard_size: 1  # one seed's batch already fills a core's cache
methods: [drive, mate, no_incentives]
games:
  ipd_150: {metric: cooperation}
  coin_2: {metric: own_coin_share}
