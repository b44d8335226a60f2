"""Where programs run: the device, the compile cache, and seeds in shards."""
