"""Helping a player to learn: reviews, explanations and puzzles."""
