"""Learning to incentivize other learning agents. docs/api.md lists the public interface."""

import os

import lazy_loader

# TensorFlow and Keras read these when they are imported, which any of our names may cause.
os.environ.setdefault("KERAS_BACKEND", "tensorflow")
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")  # unused by XLA, and it prints at any level

__version__ = "0.4.0.dev0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
