about: "MATE's Harvest: 6 agents who eat apples and can freeze each other"
base: coin_2
run: {seeds: 5, iterations: 6000, eval_every: 200}
env: {name: tag_harvest}
alg: {gamma: 0.99}
methods:
  auto:
    run: {iterations: 3000, eval_every: 100, keep_every: 500}
  control:
    run: {iterations: 6000, eval_every: 200}
  lio_plus:
    run: {iterations: 600, eval_every: 20}
  baseline:
    run: {iterations: 12_000, eval_every: 400}
  batches:
    run: {iterations: 1200, eval_every: 40}
  ppo:
    alg: {gamma: 0.99, ppo_epochs: 4}
  drive_tokens:
    about: DRIVE, with the rule that its program uses on Harvest
    base: drive
    alg: {name: drive_tokens}
  lola:
    run: {iterations: 240, eval_every: 8}
  team:
    run: {iterations: 3000, eval_every: 100}
    alg: {replay_episodes: 50}
  central: {about: null}  # it has too many joint actions
