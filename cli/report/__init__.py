"""The PDF that `fastsearch report` writes."""
