about: "the paper's larger Cleanup"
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
  - for: [lio]  # the winner of experiments/lio_cleanup_10x10_whole.yaml
    alg:
      lr_actor: 7.27e-4
      lr_incentive: 8.82e-5
      cost_weight: 4.27e-5
      entropy_coeff: 0.0509
      epsilon_end: 0.06
      max_incentive: 0.299
  - for: [ac_c]
    alg: {lr_actor: 1e-3}
