"""Writing run folders. `lio.plot.runs` reads them."""
