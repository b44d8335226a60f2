"""The shared learner: one form of PPO, with one setting, for every game. See docs/learner.md."""
