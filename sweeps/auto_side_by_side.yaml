# Two dilemmas side by side. The mean share falls to a third once strangers get nothing.
base: outside/lio_auto
run: {seeds: 2, iterations: 1000, eval_every: 250}
env: {factory: tests.dilemmas:SideBySide}
sweep:
  vary:
    alg.cost_weight: [1.5e-3, 3e-3, 4e-3]
