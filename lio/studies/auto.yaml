# The results of docs/lio_auto.md.
settings: {run.first_seed: 1000, run.seeds: 10, run.steps: 200_000, run.eval_steps: 50_000}
methods:
  lio_auto: {alg.lr_incentive: 2e-3}  # the rate of the committed runs
games:
  er_2_1:
  er_3_2:
  er_5_3:
  er_10_5: {run.seeds: 4}
  ipd:
  small_dilemma:
    base: ipd
    env.payoffs: [[[0.003, 0.003], [0, 0.005]], [[0.005, 0], [0.001, 0.001]]]
  large_chicken:
    base: ipd
    env.payoffs: [[[3000, 3000], [1000, 4000]], [[4000, 1000], [0, 0]]]
  stag_hunt:
  risky_stag_hunt:
    base: ipd
    env.payoffs: [[[4, 4], [0, 3]], [[3, 0], [3, 3]]]
  public_goods:
    base: ipd
    env.factory: public_goods:PublicGoods
    env.n_agents: 5
    env.growth: 3.4
  coin_2: {metric: own_coin_share, run.seeds: 4, run.steps: 1_000_000, run.eval_steps: 200_000}
  coin_4: {metric: own_coin_share, run.seeds: 2, run.steps: 2_000_000, run.eval_steps: 200_000}
  cleanup_7x7: {run.seeds: 3, run.steps: 480_000, run.eval_steps: 120_000}
  cleanup_10x10: {run.seeds: 2, run.steps: 1_000_000, run.eval_steps: 200_000}
