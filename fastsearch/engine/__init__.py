"""The engine: compiled kernels, and the Python that decides what they search."""
