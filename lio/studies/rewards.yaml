# Coin[2] with rewards that drift during training, in docs/results.md.
settings: {run.first_seed: 1000, run.seeds: 5, run.steps: 1_000_000, run.eval_steps: 100_000}
methods:
  lio_wages:
  lio_auto: {alg.lr_incentive: 2e-3}  # the rate of the committed runs
  drive: {alg.deviation_floor: 1.2e-7, alg.entropy_coeff: 0.03}  # as in the benchmark
games:
  decay: {base: coin_2, metric: own_coin_share, env.reward_drift: decay}
