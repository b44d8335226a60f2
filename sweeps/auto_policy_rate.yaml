# What the larger policy steps of auto_foraging.yaml do on the hardest games.
base: coin_4/lio_auto
run: {seeds: 3}
alg: {lr_actor: 3e-3}
sweep:
  vary:
    base: [er_5_3/lio_auto, ipd/lio_auto, coin_4/lio_auto, cleanup_7x7/lio_auto, cleanup_10x10/lio_auto]
