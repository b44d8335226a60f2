# lio_auto trails PPO on the games in Python. PPO takes ten steps on each batch, and lio_auto one.
base: outside/lio_auto
run: {seeds: 1, iterations: 400, eval_every: 100}
env:
  factory: gymnasium:make
  kwargs: {id: "lbforaging:Foraging-5x5-2p-1f-v3", disable_env_checker: true}
  max_steps: 50
sweep:
  vary:
    alg.ppo_epochs: [4, 10]
