"""What every method stands on: noise, rollouts, optimisers and evaluation."""
