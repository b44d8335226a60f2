"""The parts of `lio_wages`."""
