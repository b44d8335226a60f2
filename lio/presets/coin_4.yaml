about: "Coin, 4 agents on 5×5"
base: coin_2
run: {steps: 3_000_000, eval_steps: 90_000, keep_steps: 450_000}
env: {n_agents: 4, size: 5}
