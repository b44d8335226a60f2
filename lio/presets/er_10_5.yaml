about: "Escape Room, 10 agents, 5 levers"
base: er_2_1
env: {n_agents: 10, min_at_lever: 5}
