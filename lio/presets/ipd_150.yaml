about: "the prisoner's dilemma of MATE and DRIVE: 150 rounds, seeing the other's last action"
base: coin_2
env: {name: dilemma}
