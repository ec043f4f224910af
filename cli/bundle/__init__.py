"""Makes a folder that runs on a computer without Python. docs/lab.md describes it."""
