# lio train --config experiments/cartpoles.yaml
base: outside/no_incentives
run: {seeds: 5, first_seed: 1000, iterations: 36, eval_every: 4, eval_episodes: 10, final_eval_episodes: 10}
alg: {learner: ppo, episodes_per_update: 16, gamma: 0.99}
env: {factory: cartpoles:CartPoles, max_steps: 500}
