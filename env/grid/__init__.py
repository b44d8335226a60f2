"""Grid games, and the parts that they share."""
