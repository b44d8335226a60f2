"""Escape Room, and its asymmetric form."""
