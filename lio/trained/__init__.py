"""Loading trained agents, and letting them act."""
