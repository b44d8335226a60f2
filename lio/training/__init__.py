"""Running a config: the compiled program, and the Python around it."""
