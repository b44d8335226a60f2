"""Methods that wrap another: normalised observations or rewards, and seats for trained agents."""
