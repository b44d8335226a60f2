"""Grid games seen in pixels, and the parts that they share."""
