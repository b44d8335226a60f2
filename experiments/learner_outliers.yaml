# The warm-up and the least agreement, between a rare reward that a choice causes and one that none does.
# Run it from the project's root with --metric plain_return, and again with env.factory=tests.variations:Varied
# env.max_steps=100 env.jackpot=1e4, where the selfish outcome is the lowest.
base: ipd/no_incentives
run: {seeds: 16, eval_steps: 300_000, final_eval_episodes: 100}
env: {factory: "tests.rare_and_late:Gamble", max_steps: 10, lottery: 1}
sweep:
  vary:
    alg.warmup_iterations: [1, 60]
    alg.least_agreement: [0.12, 0.17, 0.25]
