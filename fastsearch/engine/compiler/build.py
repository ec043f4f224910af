"""Compiles units. `builders` runs this in a child process, so that only the child imports numba.

The argument is JSON: a list of jobs, each with a target, a unit's sources and a file to write.
"""

import gc
import json
import os
import sys
from importlib import import_module
from pathlib import Path

from .cache import Compiled
from .dialect import KERNELS
from .machine import Target, link, this_machine


def compile_unit(sources: list[str], target: Target) -> Compiled:
    from .objectcode import exported_signature, object_code

    for source in sources:
        import_module(source)
    exports = [f for f, mark in KERNELS.items() if mark == "export" and f.__module__ in sources]
    signatures = {function.__name__: exported_signature(function) for function in exports}
    return Compiled(signatures, object_code(exports, target))


if __name__ == "__main__":
    gc.disable()  # collecting would take a third of the time
    for described, sources, file in json.loads(sys.argv[1]):
        compiled = compile_unit(sources, Target(*described))
        if Target(*described) == this_machine():
            link(compiled.code, this_machine())  # if LLVM aborts, it ends only this process
        Path(file).write_bytes(compiled.to_bytes())
    os._exit(0)  # without freeing all that, object by object
