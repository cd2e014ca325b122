"""What the rules need to know of a Python module, without running it."""
