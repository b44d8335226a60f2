"""Methods that wrap another, so that it sees normalised observations or rewards."""
