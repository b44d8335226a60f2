about: "POLA's Coin, on a grid that wraps"
base: coin_2
env: {name: pola_coin}
alg: {gamma: 0.96}
