"""Tests that run on a method: `lio.alg.check`, and that of the shortcut to its gradients."""
