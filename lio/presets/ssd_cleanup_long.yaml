# Ten times the steps of ssd_cleanup, as in published runs. These need a GPU, and have not been run.
about: "ssd_cleanup for 100M steps; not run"
base: ssd_cleanup
run: {iterations: 50_000, eval_every: 1000}
methods:
  auto:
    run: {iterations: 50_000, eval_every: 1000, keep_every: 10_000}
  control:
    run: {iterations: 100_000, eval_every: 2000}
  lio_plus:
    run: {iterations: 12_500, eval_every: 250}
  baseline:
    run: {iterations: 100_000, eval_every: 2000}
  batches:
    run: {iterations: 25_000, eval_every: 500}
  lola:
    run: {iterations: 25_000, eval_every: 500}
  team:
    run: {iterations: 100_000, eval_every: 2000}
