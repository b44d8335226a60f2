"""Methods that wrap another method: normalised observations, and seats for trained agents."""
