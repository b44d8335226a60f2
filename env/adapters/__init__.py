"""Games written in Python, for PettingZoo or RLlib. Only game.py here imports TensorFlow."""
