"""Running other people's programs within the system's own limits and walls."""

from .enclosure import JVM_NOTICE, Enclosure, protections, summary
from .walls import WallsError, require_walls

__all__ = ["JVM_NOTICE", "Enclosure", "WallsError", "protections", "require_walls", "summary"]
