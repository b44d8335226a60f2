# The baseline's search on Escape Room (5,3), over the learner's settings that LIO's searches vary.
base: er_5_3/pg
run: {seeds: 2, first_seed: 100, eval_every: 4000, final_eval_episodes: 100}
sweep:
  samples: 40
  vary:
    alg.gamma: {uniform: [0.3, 0.99]}
    alg.lr_actor: {log_uniform: [1e-5, 3e-3]}
    alg.entropy_coeff: {log_uniform: [3e-3, 0.5]}
    alg.epsilon_start: {uniform: [0.5, 1]}
    alg.epsilon_end: {uniform: [0.02, 0.5]}
    alg.epsilon_iterations: {log_uniform: [100, 20_000]}
