# What the policy steps of auto_foraging.yaml do to cooperation.
base: coin_2/lio_auto
run: {seeds: 4}
sweep:
  vary:
    alg.ppo_epochs: [1, 4]
    alg.lr_actor: [1e-3, 3e-3]
