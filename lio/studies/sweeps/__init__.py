"""`lio sweep`: many settings, as few compiled jobs."""
