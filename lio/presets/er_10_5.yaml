about: "Escape Room: 10 agents, 5 at the lever (optimum 45)"
base: er_2_1
env: {n_agents: 10, min_at_lever: 5}
methods:
  auto:
    run: {iterations: 1000, eval_every: 20}
  control:
    run: {iterations: 2000, eval_every: 40}
