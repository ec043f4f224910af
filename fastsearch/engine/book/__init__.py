"""Building and certifying the opening book. `search/book.py` reads it."""
