"""Knowing a picture that fastsearch drew, without the time that matplotlib takes to load."""

from fastsearch.system.outputs import OutputKind

IMAGE_MARK = "Drawn by fastsearch"  # in the metadata, near the start of a PNG or SVG file
IMAGE = OutputKind("a picture that fastsearch drew", rb".{0,2000}?" + IMAGE_MARK.encode())
