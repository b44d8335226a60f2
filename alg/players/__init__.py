"""Actors made of trained agents: unwrapped baselines, scripts and populations."""
