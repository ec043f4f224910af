"""Loads units of machine code without numba, and has them compiled on first use."""

import ctypes
import inspect
import threading
from collections.abc import Callable, Iterable
from typing import Any, TypeVar, cast

from ...core.errors import FastsearchError
from ...system import firstrun
from .cache import Compiled, read_cached, write_cached
from .unit import Unit, Variant, Words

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
    from .machine import this_machine

    with _loading:
        wanted = [unit for unit in wanted if (unit, variant) not in _loaded]
        found = {unit: cached for unit in wanted if (cached := read_cached(unit, variant))}
        if missing := [unit for unit in wanted if unit not in found]:
            from .builders import Order, compile_units

            with firstrun.notice():
                built = compile_units([Order(unit, this_machine()) for unit in missing], variant)
            for unit, compiled in zip(missing, built, strict=True):
                write_cached(unit, variant, compiled)
                found[unit] = compiled
        for unit, compiled in found.items():
            _loaded[unit, variant] = _bind(unit, compiled, variant.checked)


def loaded(unit: type[U], variant: Variant) -> U:
    """Its methods run the machine code, and release the GIL meanwhile."""
    if (unit, variant) not in _loaded:
        load([unit], variant)
    return cast(U, _loaded[unit, variant])


def parameters_of(method: Callable[..., Any]) -> dict[str, str]:
    """A unit's method in the kernels' terms: `int` or `Memory` for each name."""
    hints = method.__annotations__.items()
    return {name: _NAMES.get(kind, repr(kind)) for name, kind in hints if name != "return"}


def _bind(unit: type[U], compiled: Compiled, checked: bool) -> U:
    from .machine import link, this_machine

    methods = {name: method for name, method in vars(unit).items() if callable(method)}
    for name in methods.keys() | compiled.signatures.keys():
        declared, stored = _signature(methods.get(name)), compiled.signatures.get(name, "missing")
        if declared != stored:
            raise TypeError(f"{unit.__name__}.{name} is {declared}, but the kernel is {stored}")
    target, bound = this_machine(), unit()
    try:
        engine = link(compiled.code, target)
    except (OSError, RuntimeError) as error:
        raise FastsearchError(
            f"loading the compiled search failed on {target.triple}: {error} "
            "Try a Python that is allowed to run code that it generates"
        ) from None
    # A daemon thread may still be inside the code when the interpreter exits.
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(engine))
    for name, method in methods.items():
        address = engine.get_function_address(f"fastsearch_{name}")
        setattr(bound, name, _function(method, address, checked))
    return bound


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
