"""Turns exported kernels, and all that they call, into one object file.

`numba.njit` optimises each function together with all its callees and needs numba again to load
the result. Here each function is lowered once, calls go by symbol (so mutual recursion works),
LLVM optimises the whole once, and loading takes only llvmlite.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, get_type_hints

from llvmlite import binding, ir
from numba.core import cgutils
from numba.core.errors import NumbaError

from . import memory  # noqa: F401 (this declares Memory)
from .dialect import KERNELS, Memory
from .faults import CHECKED, FAILURE, MESSAGE_SLOT, message_slot, return_if_failed
from .lowering import lower, target_context
from .machine import Target, target_machine
from .primitives import FEATURES, TYPES, RefusalError, call, overload, signature_of
from .unit import symbol_of

Kernel = Callable[..., Any]
_INLINING = {"inline": "alwaysinline", "kernel": "noinline"}
_declared: dict[str, Kernel] = {}


def object_code(exports: Iterable[Kernel], target: Target) -> bytes:
    for function in KERNELS:
        if _symbol(function) not in _declared:
            _declare(function)
    names = {_symbol(function): symbol_of(function.__name__) for function in exports}
    module, needed = binding.parse_assembly(""), list(names)
    for symbol in needed:  # it grows
        lowered = _lowered(symbol, target.features)
        module.link_in(lowered, preserve=True)
        needed += [
            f.name for f in lowered.functions if f.name in _declared and f.name not in needed
        ]
    for value in (*module.functions, *module.global_variables):
        if value.name in names:
            value.name = names[value.name]
            if target.library and "windows" in target.triple:
                value.storage_class = "dllexport"
        elif not value.is_declaration:
            value.linkage = "internal"
    machine = target_machine(target)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    options = binding.create_pipeline_tuning_options(speed_level=1 if CHECKED else 3)
    options.loop_vectorization = options.slp_vectorization = False
    passes = binding.create_pass_builder(machine, options)
    passes.getModulePassManager().run(module, passes)
    _refuse_outside_calls(module)
    return bytes(machine.emit_object(module))


def exported_signature(function: Kernel) -> str:
    """Such as `(context: Memory, own: int) -> int`, which the loader checks."""
    result, arguments = _annotations(function)
    if result not in (int, None) or not {int, Memory}.issuperset(arguments.values()):
        raise RefusalError(
            f"{function.__name__}: an export takes int and Memory, and returns int or None"
        )
    listed = ", ".join(f"{name}: {kind.__name__}" for name, kind in arguments.items())
    return f"({listed}) -> {result and result.__name__}"


def _refuse_outside_calls(module: Any) -> None:
    for name in (function.name for function in module.functions if function.is_declaration):
        if name.startswith(FAILURE):
            raise RefusalError(
                f"{name.removeprefix(FAILURE)} is possible, and kernels cannot raise"
            )
        if not name.startswith("llvm."):
            raise RefusalError(f"a kernel calls {name}, which is not one")


def _symbol(function: Kernel) -> str:
    return f"{function.__module__}.{function.__name__}"


def _llvm_type(annotation: object) -> Any:
    return target_context().get_value_type(TYPES[annotation])


def _annotations(function: Kernel) -> tuple[Any, dict[str, Any]]:
    hints = {
        name: None if kind is type(None) else kind
        for name, kind in get_type_hints(function).items()
    }
    code = function.__code__
    for name in (*code.co_varnames[: code.co_argcount + code.co_kwonlyargcount], "return"):
        if hints.get(name, "missing") not in TYPES:
            raise RefusalError(f"{function.__name__}: {name} needs a type that kernels know")
    if function.__defaults__:
        raise RefusalError(f"{function.__name__}: kernels have no default arguments")
    return hints.pop("return"), hints


def _declare(function: Kernel) -> None:
    """Let other kernels call this one."""
    result, arguments = _annotations(function)

    def emit(builder: Any, *values: Any) -> Any:
        if not CHECKED:
            return call(builder, _symbol(function), _llvm_type(result), *values)
        value = call(builder, _symbol(function), _llvm_type(result), *values, message_slot(builder))
        return_if_failed(builder)
        return value

    overload(function, result, list(arguments.values()), emit)
    _declared[_symbol(function)] = function


@cache
def _lowered(symbol: str, features: str) -> Any:
    """A module with the kernel under its symbol, in C's calling convention."""
    FEATURES.set(features.split(","))
    function = _declared[symbol]
    result, arguments = _annotations(function)
    signature = signature_of(result, list(arguments.values()))
    try:
        body = lower(function, signature)
    except (NumbaError, NotImplementedError) as error:
        raise RefusalError(f"{function.__name__}: {' '.join(str(error).split())}") from None
    parameters = [*map(_llvm_type, arguments.values())]
    if CHECKED:
        parameters.append(MESSAGE_SLOT)
    shape = ir.FunctionType(_llvm_type(result), parameters)
    entry = cgutils.get_or_insert_function(body.module, shape, symbol)
    if inlining := _INLINING.get(KERNELS[function]):
        entry.attributes.add(inlining)
    for each in entry, body:
        # Or LLVM turns loops into calls of the C library, which the loader may not reach.
        set.add(each.attributes, '"no-builtins"')
    builder = ir.IRBuilder(entry.append_basic_block())
    answer, slot_type = builder.alloca(_llvm_type(result)), body.args[1].type
    slot = builder.bitcast(entry.args[-1], slot_type) if CHECKED else slot_type(None)
    values = (
        target_context()
        .get_arg_packer(signature.args)
        .as_arguments(builder, entry.args[: len(arguments)])
    )
    builder.call(body, [builder.bitcast(answer, body.args[0].type), slot, *values])
    builder.ret(builder.load(answer))
    # Numba promises LLVM that signed arithmetic never wraps; on bitboards and hashes it does.
    return binding.parse_assembly(str(body.module).replace(" nsw ", " "))
