"""The processor that kernels are compiled for, and how their code is linked into this process."""

import os
from functools import cache
from typing import Any, NamedTuple

from llvmlite import binding

from .unit import CPU_VARIABLE, GENERIC


class Target(NamedTuple):
    triple: str
    cpu: str = GENERIC
    features: str = ""
    library: bool = False  # for the system's linker and loader, and not for LLVM's


@cache
def this_machine() -> Target:
    if os.environ.get(CPU_VARIABLE) == GENERIC:
        return Target(binding.get_process_triple())
    try:
        features = binding.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list them on every platform
        features = ""
    return Target(binding.get_process_triple(), binding.get_host_cpu_name(), features)


def target_machine(target: Target) -> Any:
    """Addressing follows numba, whose choices LLVM's loader is known to accept on each platform.

    On x86 Linux, addresses relative to the instruction work too, and are faster.
    """
    if target.triple == binding.get_process_triple():
        binding.initialize_native_target()
        binding.initialize_native_asmprinter()
    else:
        binding.initialize_all_targets()
        binding.initialize_all_asmprinters()
    binding.initialize_native_asmparser()  # for `cpuid`
    triple, x86 = target.triple, target.triple.startswith("x86")
    if target.library or (x86 and "linux" in triple):
        reloc, codemodel = "pic", "small"
    else:
        reloc, codemodel = "static" if x86 else "default", "jitdefault"
    if "windows" in triple and os.name != "nt" and not target.library:
        triple += "-elf"  # the only format that loads there; on Windows, llvmlite adds this itself
    return binding.Target.from_triple(triple).create_target_machine(
        target.cpu, target.features, opt=3, reloc=reloc, codemodel=codemodel, jit=not target.library
    )


def link(code: bytes, target: Target) -> Any:
    """An engine that holds the object code, ready to run. LLVM aborts if it cannot do that."""
    binding.check_jit_execution()
    engine = binding.create_mcjit_compiler(binding.parse_assembly(""), target_machine(target))
    engine.add_object_file(binding.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return engine
