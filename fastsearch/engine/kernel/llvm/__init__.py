"""The primitives of this game that are written in LLVM instructions."""
