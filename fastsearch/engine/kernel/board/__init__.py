"""What the stones show without any search."""
