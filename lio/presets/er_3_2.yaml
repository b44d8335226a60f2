about: "Escape Room, 3 agents, 2 levers"
base: er_2_1
env: {n_agents: 3, min_at_lever: 2}
