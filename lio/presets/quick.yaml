about: "er_2_1, in under a minute"
base: er_2_1
run: {seeds: 10, steps: 300_000, eval_steps: 2500, eval_episodes: 20}
