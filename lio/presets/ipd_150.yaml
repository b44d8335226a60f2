about: "MATE's dilemma, 150 rounds"
base: coin_2
env: {name: dilemma}
