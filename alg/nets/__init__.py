"""Keras models for one agent, and how they run on the stacked weights of many."""
