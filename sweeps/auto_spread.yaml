# The policy steps of auto_foraging.yaml, on the other game in Python.
base: outside/lio_auto
run: {seeds: 1, iterations: 200, eval_every: 100}
env: {factory: "mpe2.simple_spread_v4:parallel_env", max_steps: 25}
sweep:
  vary:
    alg.ppo_epochs: [1, 4]
    alg.lr_actor: [3e-3]
