about: "POLA's Coin: 2 agents on a 3×3 grid that wraps, for 50 steps"
base: coin_2
env: {name: pola_coin}
alg: {gamma: 0.96}
methods:
  ppo:
    alg: {gamma: 0.96}
