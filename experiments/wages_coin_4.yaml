# The tables must learn whose coin is whose before the agents are paid to leave every coin alone.
base: coin_4/lio_wages
run: {seeds: 2, steps: 1_800_000, eval_steps: 600_000}
sweep:
  vary:
    alg.lr_tables: [1.2e-3, 2e-3]
    alg.table_lambda: [0.55, 0.7]
