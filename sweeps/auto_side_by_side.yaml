# Two dilemmas side by side. The mean share falls to a third once strangers get nothing.
base: outside/lio_auto
run: {seeds: 3, iterations: 1500, eval_every: 100}
env: {factory: tests.dilemmas:SideBySide}
sweep:
  vary:
    alg.cost_weight: [1e-3, 2e-3, 3e-3]
