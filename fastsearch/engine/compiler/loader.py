"""Loads units of machine code without numba, and has them compiled on first use.

A bundle has no compiler. It brings every unit as a shared library.
"""

import ctypes
import inspect
import os
import threading
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, TypeVar, cast

from ...core.errors import FastsearchError
from ...system import firstrun
from . import libraries, x86
from .cache import Compiled, read_cached, write_cached
from .libraries import NO_VARIANT
from .unit import CPU_VARIABLE, GENERIC, AddressOf, Unit, Variant, Words, symbol_of

U = TypeVar("U", bound=Unit)
_WORD, _POINTER = ctypes.c_int64, ctypes.POINTER(ctypes.c_int64)
_NAMES = {int: "int", Words: "Memory", None: "None"}
_loading = threading.Lock()
_loaded: dict[tuple[type[Unit], Variant], Unit] = {}


class KernelError(AssertionError):
    """A check failed in the checked build."""


def load(units: Iterable[type[Unit]], variant: Variant) -> None:
    """Those that are not in the cache are compiled side by side."""
    if not (wanted := [unit for unit in units if (unit, variant) not in _loaded]):
        return
    with _loading:
        wanted = [unit for unit in wanted if (unit, variant) not in _loaded]
        if libraries.are_bundled():
            for unit in wanted:
                _loaded[unit, variant] = _from_library(unit, variant.name, instructions())
        else:
            for unit, compiled in _compiled(wanted, variant).items():
                _loaded[unit, variant] = _bind(unit, _linked(unit, compiled), variant.checked)


def loaded(unit: type[U], variant: Variant) -> U:
    """Its methods run the machine code, and release the GIL meanwhile."""
    if (unit, variant) not in _loaded:
        load([unit], variant)
    return cast(U, _loaded[unit, variant])


def instructions() -> str:
    """LLVM's name for the processor that the loaded code is made for."""
    if libraries.are_bundled():
        return _bundled_cpu()
    from .machine import this_machine

    return this_machine().cpu


def parameters_of(method: Callable[..., Any]) -> dict[str, str]:
    """A unit's method in the kernels' terms: `int` or `Memory` for each name."""
    hints = method.__annotations__.items()
    return {name: _NAMES.get(kind, repr(kind)) for name, kind in hints if name != "return"}


@cache
def _bundled_cpu() -> str:
    """The best of the bundle's builds that this processor can run."""
    if os.environ.get(CPU_VARIABLE) == GENERIC or not (libraries.FOLDER / x86.V2).is_dir():
        return GENERIC
    return x86.level(_from_library(x86.CpuidKernel, NO_VARIANT, GENERIC)) or GENERIC


def _from_library(unit: type[U], variant: str, cpu: str) -> U:
    return _bind(unit, libraries.open_unit(unit, variant, cpu), checked=False)


def _compiled(units: list[type[Unit]], variant: Variant) -> dict[type[Unit], Compiled]:
    found = {unit: cached for unit in units if (cached := read_cached(unit, variant))}
    if missing := [unit for unit in units if unit not in found]:
        from .builders import Order, compile_units
        from .machine import this_machine

        with firstrun.notice():
            built = compile_units([Order(unit, this_machine()) for unit in missing], variant)
        for unit, compiled in zip(missing, built, strict=True):
            write_cached(unit, variant, compiled)
            found[unit] = compiled
    return found


def _linked(unit: type[Unit], compiled: Compiled) -> AddressOf:
    from .machine import link, this_machine

    methods = _methods(unit)
    for name in methods.keys() | compiled.signatures.keys():
        declared, stored = _signature(methods.get(name)), compiled.signatures.get(name, "missing")
        if declared != stored:
            raise TypeError(f"{unit.__name__}.{name} is {declared}, but the kernel is {stored}")
    try:
        engine = link(compiled.code, this_machine())
    except (OSError, RuntimeError) as error:
        raise FastsearchError(
            f"loading the compiled search failed on {this_machine().triple}: {error} "
            "Try a Python that is allowed to run code that it generates"
        ) from None
    # A daemon thread may still be inside the code when the interpreter exits.
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(engine))
    return cast(AddressOf, engine.get_function_address)


def _bind(unit: type[U], address_of: AddressOf, checked: bool) -> U:
    bound = unit()
    for name, method in _methods(unit).items():
        setattr(bound, name, _function(method, address_of(symbol_of(name)), checked))
    return bound


def _methods(unit: type[Unit]) -> dict[str, Callable[..., Any]]:
    return {name: method for name, method in vars(unit).items() if callable(method)}


def _signature(method: Callable[..., Any] | None) -> str:
    if method is None:
        return "missing"
    listed = ", ".join(f"{name}: {kind}" for name, kind in parameters_of(method).items())
    return f"({listed}) -> {_NAMES.get(method.__annotations__.get('return'))}"


def _function(method: Callable[..., Any], address: int, checked: bool) -> Callable[..., Any]:
    kinds = list(parameters_of(method).values())
    result = method.__annotations__["return"] and _WORD
    native = (_checked_function if checked else _plain_function)(result, kinds, address)

    def function(*given: Any, **named: Any) -> Any:
        if named or len(given) != len(kinds):  # ctypes would let extra arguments pass
            given = inspect.signature(method).bind(None, *given, **named).args[1:]
        return native(*given)

    return function


def _plain_function(result: Any, kinds: list[str], address: int) -> Callable[..., Any]:
    native: list[Any] = [_POINTER if kind == "Memory" else _WORD for kind in kinds]
    return ctypes.CFUNCTYPE(result, *native)(address)


def _checked_function(result: Any, kinds: list[str], address: int) -> Callable[..., Any]:
    """Each memory is followed by its size, and the last argument takes a failure's message."""
    native: list[Any] = []
    for kind in kinds:
        native += [_POINTER, _WORD] if kind == "Memory" else [_WORD]
    function = ctypes.CFUNCTYPE(result, *native, ctypes.POINTER(ctypes.c_char_p))(address)

    def checked(*given: Any) -> Any:
        message, values = ctypes.c_char_p(), []
        for kind, value in zip(kinds, given, strict=True):
            values += [value, len(value)] if kind == "Memory" else [value]
        answer = function(*values, message)
        if message.value:
            raise KernelError(message.value.decode())
        return answer

    return checked
