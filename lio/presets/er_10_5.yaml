about: "Escape Room: 10 agents, 5 at the lever (optimum 45)"
base: er_2_1
env: {n_agents: 10, min_at_lever: 5}
methods:
  auto:
    run: {iterations: 800, eval_every: 20, keep_every: 100}
  control:
    run: {iterations: 1600, eval_every: 40}
  central: {about: null}  # it has too many joint actions
