"""Trains the model that guides the search for deep wins."""
