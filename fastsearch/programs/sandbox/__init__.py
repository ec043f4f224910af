"""Running other people's programs within the system's own limits and walls."""

from .enclosure import JVM_NOTICE, Enclosure, protections
from .walls import WallsError

__all__ = ["JVM_NOTICE", "Enclosure", "WallsError", "protections"]
