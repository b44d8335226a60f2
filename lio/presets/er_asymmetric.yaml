about: "a room that only agent 0 can leave"
base: er_2_1
env: {name: asymmetric_room}
methods:
  - for: [lio, lio_dec, lio_plus, pg_d, ac_d, pg_c, ac_c, lola_d, lola_c]
    alg: {givers: [0]}
