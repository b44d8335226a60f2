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
  lio_tuned:  # the winner of sweeps/lio_cleanup_10x10_whole.yaml
    about: LIO, with its own settings tuned for this game
    base: lio
    alg:
      lr_actor: 7.27e-4
      lr_incentive: 8.82e-5
      cost_weight: 4.27e-5
      entropy_coeff: 0.0509
      epsilon_end: 0.06
      max_incentive: 0.299
  ac_c:
    alg: {lr_actor: 1e-3}
