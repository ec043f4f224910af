"""What Python and the kernels agree on. Nothing here imports numba."""
