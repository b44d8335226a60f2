about: "er_2_1, shortened to under a minute"
base: er_2_1
run: {seeds: 10, iterations: 30_000, eval_every: 250, eval_episodes: 20}
methods:
  lio_plus:
    run: {iterations: 3000, eval_every: 25}
  batches:
    run: {iterations: 6000, eval_every: 50}
  baseline:
    run: {iterations: 60_000, eval_every: 500}
  lola:
    run: {iterations: 1200, eval_every: 10}
  team:
    run: {iterations: 3000, eval_every: 25}
