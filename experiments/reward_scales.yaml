# Methods whose pay has fixed units, on rewards of another size. Run it with `lio study`.
settings: {run.first_seed: 1000, run.seeds: 10}
methods: [lio, lio_plus, designer]
games:
  room_times_0.1: {base: er_2_1, alg.reward_scale: 0.1}
  room_times_10: {base: er_2_1, alg.reward_scale: 10}
  ipd_times_0.1: {base: ipd, alg.reward_scale: 0.1}
  ipd_times_10: {base: ipd, alg.reward_scale: 10}
