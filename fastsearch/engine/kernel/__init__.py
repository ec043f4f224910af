"""The compiled search. The rest of the library imports only `loader` and `abi`.

The other modules are compiled once for each line length, with and without diagonals, so that both
are constants in the machine code.
"""
