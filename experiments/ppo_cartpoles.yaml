# PYTHONPATH=experiments lio sweep --config experiments/ppo_cartpoles.yaml --out results/ppo_cartpoles
base: outside/no_incentives
run: {seeds: 2, iterations: 32, eval_every: 4, eval_episodes: 4, final_eval_episodes: 4}
env: {factory: cartpoles:CartPoles, max_steps: 500}
alg: {learner: ppo, episodes_per_update: 16, gamma: 0.99}
sweep:
  vary:
    alg.lr_actor: [5e-4, 1.5e-3]
    alg.lr_critic: [3e-3, 1e-2]
