about: "er_2_1, shortened to under a minute"
base: er_2_1
run: {seeds: 10, iterations: 30_000, eval_every: 250, eval_episodes: 20}
