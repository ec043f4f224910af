"""The immutable public types: rules, moves, positions and values, and the drawing of a board."""
