# SVO's weight, in the shared learner's unit of reward.
base: ipd/svo
run: {seeds: 2, steps: 200_000, eval_steps: 100_000}
sweep:
  vary:
    base: [ipd/svo, coin_2/svo]
    alg.svo_weight: [0.5, 1.5, 3]
