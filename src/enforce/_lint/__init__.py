"""Finding the GPU calls that nobody checks, in source files, and fixing them."""
