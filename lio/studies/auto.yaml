# The results of docs/lio_auto.md.
settings: {run.first_seed: 1000, run.seeds: 5, run.eval_steps: 100_000, run.keep_steps: 1_000_000}
methods: [lio_auto]
games:
  er_5_3: {run.steps: 200_000}
  stag_hunt_risky: {base: ipd, env.payoffs: [[[4, 4], [0, 3]], [[3, 0], [3, 3]]], run.seeds: 10, run.steps: 200_000}
  public_goods: {base: ipd, env.factory: "public_goods:PublicGoods", env.n_agents: 5, env.growth: 3.4, run.steps: 200_000}
  coin_2: {metric: own_coin_share}
  coin_4: {metric: own_coin_share, run.seeds: 2, run.steps: 2_000_000}
  cleanup_7x7: {run.seeds: 2, run.steps: 500_000}
  cleanup_10x10: {run.seeds: 2, run.steps: 2_000_000}
