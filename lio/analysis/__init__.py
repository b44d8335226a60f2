"""Statistics, scores and tables of runs' metrics. Nothing here imports TensorFlow."""
