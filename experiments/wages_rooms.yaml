# Agents that dawdle in the room can be paid to go on dawdling.
base: er_5_3/lio_wages
run: {seeds: 8, steps: 240_000, eval_steps: 120_000}
sweep:
  vary:
    alg.overtime_below: [0.5, 0.8]
    alg.trifle: [0, 0.02, 0.05]
