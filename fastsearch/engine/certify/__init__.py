"""Writing proofs that the checkers accept."""
