"""Training many runs, each in a process of its own: here, in a job array, or on Ray."""
