"""Games that are given by tables of payoffs."""
