"""Running the kernels: their memory, threads and budgets."""
