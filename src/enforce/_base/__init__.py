"""Words and plumbing that every other layer uses."""
