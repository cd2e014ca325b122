"""What the simulator's fronts need from the vendors' headers."""
