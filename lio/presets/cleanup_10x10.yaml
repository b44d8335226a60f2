about: "Cleanup from pixels: 2 agents on the 10×10 map"
base: cleanup_7x7
env:
  map: |
    @@@@@@@@@@
    @HH   P B@
    @RR    BB@
    @HH     B@
    @RR    BB@
    @HH P   B@
    @RR    BB@
    @HH     B@
    @RRP   BB@
    @@@@@@@@@@
  view_radius: 7
  apple_probability: 0.3
  depletion_threshold: 0.4
  success_above: null
alg: {epsilon_iterations: 1000}
methods:
  auto:
    run: {iterations: 3300, eval_every: 50, keep_every: 750}
  control:
    run: {iterations: 6600, eval_every: 100}
  ac_c:
    alg: {lr_actor: 1e-3}
