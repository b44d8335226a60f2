"""Learning to incentivize other learning agents. docs/api.md lists the public interface."""

import os

import lazy_loader

# The libraries read these when they start, which any import that follows ours may cause.
os.environ.setdefault("KERAS_BACKEND", "tensorflow")
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")  # unused by XLA, and it prints at any level
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # JAX would take most of a GPU

__version__ = "0.4.0.dev0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
