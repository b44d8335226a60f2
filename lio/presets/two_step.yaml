about: "the two-step game of QMIX"
base: er_2_1
run: {steps: 20_000, eval_steps: 200}
env: {name: two_step}
methods:
  - for: [lio_plus, designer]
    alg: {gamma: 0.99}
  - for: [iql, vdn, qmix]  # full exploration, as in QMIX's paper
    alg: {episodes_per_update: 10, epsilon_start: 1, epsilon_end: 1, lr_q: 3e-3}
