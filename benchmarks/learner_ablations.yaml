# The table of ablations in docs/learner.md. Run it from the project's root.
settings: {run.first_seed: 1000, run.seeds: 10, run.eval_steps: 300_000, run.final_eval_episodes: 100}
methods:
  no_incentives:
  summed_reward:
  lio_auto:
  raw_observations: {base: summed_reward, alg.normalize_observations: false}
  zero_biases: {base: no_incentives, alg.weight_init: glorot}
  raw_rewards: {base: no_incentives, alg.normalize_rewards: false}
  no_usual_reward: {base: no_incentives, alg.factory: "ablations:NoUsualReward"}
  timeless: {base: no_incentives, alg.factory: "ablations:Timeless"}
  fixed_scale: {base: no_incentives, alg.factory: "ablations:FixedScale"}
  no_clip: {base: no_incentives, alg.outlier_limit: 1e30}
  whole_remainders: {base: no_incentives, alg.least_agreement: 1e-9}
  no_remainders: {base: summed_reward, alg.least_agreement: 1}
  batch_deviation: {base: no_incentives, alg.factory: "ablations:BatchDeviation"}
  no_warmup: {base: no_incentives, alg.warmup_iterations: 1}
  short_memory: {base: no_incentives, alg.factory: "ablations:ShortMemory"}
  undamped: {base: no_incentives, alg.factory: "ablations:Undamped"}
  short_horizon: {base: summed_reward, alg.gamma: 0.97}
  no_discount: {base: no_incentives, alg.gamma: 1}
  no_trace: {base: no_incentives, alg.gae_lambda: 1}
  one_step: {base: no_incentives, alg.ppo_epochs: 1, alg.minibatches: 1}
  no_barrier: {base: no_incentives, alg.barrier_weight: 0}
  no_entropy: {base: no_incentives, alg.entropy_coeff: 0}
  no_floor: {base: no_incentives, alg.deviation_floor: 0}
  traced_giver: {base: lio_auto, alg.factory: "ablations:TracedGiver"}
games:
  far_observations:
    <<: &varied {base: ipd, env.factory: "tests.variations:Varied", metric: plain_return}
    env.game: room
    env.observation_offset: 100
    run.steps: 120_000
    methods: [summed_reward, raw_observations]
  blind: {<<: *varied, env.observation_factor: 0, run.steps: 60_000, methods: [no_incentives, zero_biases]}
  tiny_rewards: {<<: *varied, env.factor: 1e-6, methods: [no_incentives, raw_rewards]}
  offset: {<<: *varied, env.offset: -1e4, methods: [no_incentives, no_usual_reward]}
  weather: {<<: *varied, env.max_steps: 100, env.weather: 10, methods: [no_incentives, timeless, fixed_scale]}
  jackpot: {<<: *varied, env.jackpot: -1e6, methods: [no_incentives, no_clip, whole_remainders, undamped]}
  paid_at_end: {<<: *varied, env.max_steps: 100, env.paid_at_end: 1, methods: [lio_auto, traced_giver]}
  disaster: &gamble
    base: ipd
    env.factory: tests.rare_and_late:Gamble
    metric: plain_return
    methods: [summed_reward, no_remainders]
  lottery: {<<: *gamble, env.lottery: 1, env.loss: 20000, env.chance: 2.5e-4, methods: [no_incentives, no_warmup, short_memory]}
  small_lottery: {<<: *gamble, env.lottery: 1, env.loss: 60, env.chance: 0.02, methods: [no_incentives, batch_deviation]}
  planting: &planting
    base: ipd
    env.factory: tests.rare_and_late:Planting
    env.max_steps: 64
    methods: [summed_reward, short_horizon]
  unseen_planting: {<<: *planting, env.shows_trees: 0, methods: [summed_reward, no_remainders]}
  er_3_2: {run.steps: 300_000, methods: [no_incentives, no_discount, no_barrier, no_entropy, no_floor]}
  simple_spread:
    base: outside
    env.factory: jaxmarl:make
    env.kwargs: {env_id: MPE_simple_spread_v3}
    env.max_steps: 25
    run.steps: 120_000
    methods: [no_incentives, no_trace, one_step]
