"""Compiles a dialect of Python to machine code, caches it and loads it. It knows no game.

Only the child processes of `builders` import numba.
"""
