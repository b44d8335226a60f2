"""The methods that LIO is compared with. They share its rollout, losses and loop."""
