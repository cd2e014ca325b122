"""Each turns one sort of input, or of lines, into events."""
