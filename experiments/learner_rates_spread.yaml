# The shared learner's two rates, on JaxMARL's simple_spread.
base: outside/no_incentives
run: {seeds: 3, steps: 120_000, eval_steps: 30_000}
env: {factory: "jaxmarl:make", kwargs: {env_id: MPE_simple_spread_v3}, max_steps: 25}
sweep:
  vary:
    alg.lr_actor: [1e-3, 2e-3]
    alg.lr_critic: [1e-3, 2e-3, 3e-3]
    alg.gae_lambda: [0.75, 0.85]
