# The shared learner's two rates, on the grids. learner_rates_spread.yaml has a smooth game.
base: coin_4/summed_reward
run: {seeds: 2, steps: 1_000_000, eval_steps: 250_000}
sweep:
  vary:
    base: [cleanup_10x10/summed_reward, coin_4/summed_reward]
    alg.lr_actor: [1e-3, 2e-3]
    alg.lr_critic: [1e-3, 2e-3]
