"""The run folder's format, read and written. Nothing here imports TensorFlow."""
