"""Games seen through a baseline's eyes. Each still reports the real agents."""
