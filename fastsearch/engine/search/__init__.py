"""The searches that the engine is made of, each a loop over kernel calls."""
