about: "MATE's Harvest, 6 agents"
base: coin_2
run: {seeds: 5, steps: 3_000_000, eval_steps: 100_000, keep_steps: 500_000}
env: {name: tag_harvest}
alg: {gamma: 0.99}
methods:
  - for: [iql, vdn, qmix]
    alg: {replay_episodes: 50}
