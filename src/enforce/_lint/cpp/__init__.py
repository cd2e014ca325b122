"""What the rules need to know of C, C++, CUDA and HIP, with no compiler or header."""
