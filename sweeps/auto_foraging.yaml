# Whether larger or more policy steps close the gap to PPO on a game in Python.
base: outside/lio_auto
run: {seeds: 2, iterations: 400, eval_every: 100, threads: 1}
env:
  factory: gymnasium:make
  max_steps: 50
  kwargs: {id: "lbforaging:Foraging-5x5-2p-1f-v3", disable_env_checker: true}
sweep:
  vary:
    alg.ppo_epochs: [1, 4]
    alg.lr_actor: [1e-3, 3e-3]
