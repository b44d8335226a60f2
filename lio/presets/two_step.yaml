about: "the two-step game of the QMIX paper (optimum 8)"
base: er_2_1
run: {iterations: 5000, eval_every: 50}
env: {name: two_step}
methods:
  lio_plus:
    run: {iterations: 500, eval_every: 5}
    alg: {gamma: 0.99}
  designer:
    alg: {gamma: 0.99}
  batches:
    run: {iterations: 1000, eval_every: 10}
  mate:
    alg: {gamma: 0.99}
  baseline:
    run: {iterations: 10_000, eval_every: 100}
  lola:
    run: {iterations: 200, eval_every: 2}
  team:  # full exploration, as in that paper
    run: {iterations: 1000, eval_every: 10}
    alg: {episodes_per_update: 10, epsilon_start: 1, epsilon_end: 1, lr_q: 3e-3}
