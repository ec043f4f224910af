"""The benchmark: fixed work for alpha-beta and the solver, and the report of its speed."""
