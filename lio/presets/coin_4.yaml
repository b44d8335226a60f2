about: "Coin: 4 agents on a 5×5 grid"
base: coin_2
run: {iterations: 10_000}
env: {n_agents: 4, size: 5}
methods:
  lio_field:
    run: {iterations: 6600}
  auto:
    run: {iterations: 3300, eval_every: 100, keep_every: 500}
  control:
    run: {iterations: 6600, eval_every: 200}
  lio_plus:
    run: {iterations: 1000}
  baseline:
    run: {iterations: 20_000}
  batches:
    run: {iterations: 2000}
  lola:
    run: {iterations: 400}
  team:
    run: {iterations: 5000}
