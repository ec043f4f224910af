"""The searches whose results are proofs."""
