"""From a folder of submissions to a tournament file and grades."""
