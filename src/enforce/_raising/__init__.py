"""What happens to an error between its making and its `raise`."""
