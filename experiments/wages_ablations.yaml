# The ablations of docs/lio_wages.md. `lio study wages` has the same games with the whole method.
settings: {run.first_seed: 1000, run.seeds: 5, run.eval_steps: 100_000}
methods:
  lio_wages:
  no_wages: {base: lio_wages, alg.factory: wages_ablations:NoWages}
  no_shares: {base: lio_wages, alg.lr_incentive: 0}
  no_margin: {base: lio_wages, alg.margin: 0}
  whole_margin: {base: lio_wages, alg.tip: 1e6}
  no_tip: {base: lio_wages, alg.tip: 0}
  no_trifle: {base: lio_wages, alg.trifle: 0}
  no_overtime: {base: lio_wages, alg.overtime_below: 1e-6}
  no_later_wages: {base: lio_wages, alg.factory: wages_ablations:NoLaterWages}
  no_ceiling: {base: lio_wages, alg.factory: wages_ablations:NoCeiling}
  full_trust: {base: lio_wages, alg.factory: wages_ablations:FullTrust}
  no_rare_table: {base: lio_wages, alg.factory: wages_ablations:NoRareTable}
  equal_rows: {base: lio_wages, alg.factory: wages_ablations:EqualRows}
  rare_actions_move: {base: lio_wages, alg.factory: wages_ablations:RareActionsMove}
games:
  ipd: {methods: [no_wages, no_margin, no_ceiling]}
  favour:  # action 0 costs nothing, and gives the other agent 1
    base: ipd
    env.payoffs: [[[1, 1], [0, 1]], [[1, 0], [0, 0]]]
    methods: [lio_wages, no_tip]
  er_2_1: {methods: [rare_actions_move]}
  er_3_2: {methods: [no_overtime]}
  er_5_3: {methods: [no_later_wages, equal_rows]}
  basin: &by_hand
    base: outside
    env.factory: basin:Basin
    run.final_eval_episodes: 2000
    methods: [full_trust]
  crew: {<<: *by_hand, env.factory: economies:Crew, methods: [whole_margin]}
  saddle: {<<: *by_hand, env.factory: economies:Saddle, methods: [no_trifle]}
  disaster: {<<: *by_hand, env.factory: economies:Disaster, methods: [no_rare_table]}
  ssd_cleanup: {run.seeds: 1, run.steps: 1_500_000, run.eval_steps: 500_000, methods: [no_shares]}
