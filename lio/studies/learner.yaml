# The results of docs/learner.md: the shared learner alone, on games that are hard to learn.
settings: {run.first_seed: 1000}
methods:
  no_incentives:
  summed_reward:
  lio_auto: {alg.lr_incentive: 2e-3}  # the rate of the committed runs
games:
  ssd_cleanup:
    run.steps: 2_000_000
    methods: [summed_reward]
  river:
    base: outside
    env.factory: river:River
    env.max_steps: 60
    run.seeds: 3
    run.steps: 120_000
    methods: [no_incentives, summed_reward]
  simple_spread:
    base: outside
    env.factory: mpe2.simple_spread_v4:parallel_env
    env.max_steps: 25
    run.steps: 120_000
    methods: [no_incentives, lio_auto]
  foraging:
    base: outside
    env.factory: gymnasium:make
    env.kwargs: {id: "lbforaging:Foraging-5x5-2p-1f-v3", disable_env_checker: true}
    env.max_steps: 50
    run.steps: 240_000
    methods: [no_incentives, lio_auto]
