about: "a room in which only agent 0 can leave, and only agent 0 gives (optimum 9)"
base: er_2_1
env: {name: asymmetric_room}
methods:
  lio:
    alg: {givers: [0]}
  discrete:
    alg: {givers: [0]}
  continuous:
    alg: {givers: [0]}
  lola:
    alg: {givers: [0]}
