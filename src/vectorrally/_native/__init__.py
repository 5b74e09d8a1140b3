"""Building and loading the kernels: inner loops in C, each in a folder named `kernel`."""
