# Coins and Clean Up of github.com/cooperativex/SocialJax. That library is not on PyPI, so put a
# copy of it on PYTHONPATH, and run this with `lio study`. It needs the extra `jax`, Flax and Chex.
# It multiplies every reward by the number of agents, so the returns are 2 and 7 times what is eaten.
settings: {run.first_seed: 1000, run.seeds: 3, run.eval_episodes: 4, run.final_eval_episodes: 32}
methods: [no_incentives, summed_reward, lio_wages, lio_auto]
games:
  coins: &game
    base: outside
    env.factory: socialjax:make
    env.kwargs: {env_id: coin_game, shared_rewards: false}  # by default all share one reward
    env.max_steps: 1000
    run.steps: 10_000_000
    run.eval_steps: 500_000
    run.keep_steps: 2_500_000
  clean_up:
    <<: *game
    env.kwargs: {env_id: clean_up, shared_rewards: false}
    run.steps: 3_000_000
    run.eval_steps: 150_000
