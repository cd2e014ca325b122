"""The checks and guards that users write."""
