"""Studies, the paper and sweeps, as jobs for the driver, and what is made of their results."""
