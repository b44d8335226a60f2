about: "Escape Room: 5 agents, 3 at the lever (optimum 17)"
base: er_2_1
env: {n_agents: 5, min_at_lever: 3}
