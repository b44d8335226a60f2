# Coin[2] with rewards that are scaled, or that drift during training, in docs/results.md.
settings: {run.first_seed: 1000, run.seeds: 5, run.steps: 1_000_000, run.eval_steps: 100_000}
methods: [lio_wages, lio_auto, drive]
games:
  times_10: {base: coin_2, metric: own_coin_share, alg.reward_scale: 10}
  decay: {base: coin_2, metric: own_coin_share, env.reward_drift: decay}
