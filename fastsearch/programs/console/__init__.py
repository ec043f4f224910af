"""Programs that were written for a person at a terminal: talking to them, and learning how."""
