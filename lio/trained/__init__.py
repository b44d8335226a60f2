"""Using trained agents: restoring, evaluating and filming them."""
