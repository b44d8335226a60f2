about: "MATE's Harvest, 12 agents"
base: harvest_6
env: {n_agents: 12}
