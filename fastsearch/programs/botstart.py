"""The script that a bot's process starts with.

It loads this very copy of the package, whether or not that is the one installed, and without
listing the folder around it, which the walls may close.
"""

import sys
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from os.path import dirname, join

if __name__ == "__main__":
    spec = spec_from_file_location("fastsearch", join(dirname(dirname(__file__)), "__init__.py"))
    assert spec and spec.loader
    sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules[spec.name])
    import_module("fastsearch.programs.bothost").serve(*sys.argv[1:])
