"""The types that kernels know, and functions for them that are written in LLVM instructions."""

import inspect
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typeconv import Conversion
from numba.core.typing import templates
from numba.extending import lower_builtin, models, register_model

WORD = ir.IntType(64)
TYPES: dict[object, Any] = {
    int: types.int64,
    bool: types.boolean,
    float: types.float64,
    None: types.none,
}
# Of the processor that a primitive is being emitted for, as in "+avx2".
FEATURES: ContextVar[list[str]] = ContextVar("features")


class RefusalError(Exception):
    """A kernel asks for something that its machine code would not do."""


def primitive(result: object, arguments: list[object], emit: Callable[..., Any]) -> Any:
    """A function for kernels whose body is `emit(builder, *values)`."""

    def handle() -> None:
        raise TypeError("a primitive runs only inside a kernel")

    overload(handle, result, arguments, emit)
    return handle


def overload(
    function: Callable[..., Any], result: object, arguments: list[object], emit: Callable[..., Any]
) -> None:
    """Give a function or an operator a meaning for these types, and any that fit in them."""
    signature = signature_of(result, arguments)

    def generic(template: Any, given: Any, keywords: Any) -> Any:
        found = signature
        if keywords:
            found = signature.replace(pysig=inspect.signature(function))
            given = found.pysig.bind(*given, **keywords).args
        conversions = map(template.context.can_convert, given, signature.args)
        fits = all(each is not None and each <= Conversion.safe for each in conversions)
        return found if fits and len(given) == len(arguments) else None

    def lower(context: Any, builder: Any, _: Any, values: Any) -> Any:
        value = emit(builder, *values)
        return context.get_dummy_value() if result is None else value

    members = {"key": staticmethod(function), "generic": generic}
    template = type("Template", (templates.AbstractTemplate,), members)
    templates.infer_global(function, types.Function(template))
    lower_builtin(function, *signature.args)(lower)


def signature_of(result: object, arguments: list[object]) -> Any:
    return TYPES[result](*(TYPES[argument] for argument in arguments))


def value_type(annotation: type, llvm_type: Any) -> None:
    """Let kernels hold values of an LLVM type under this annotation."""
    numba_class = type(annotation.__name__, (types.Type,), {})
    register_model(numba_class)(lambda owner, kind: models.PrimitiveModel(owner, kind, llvm_type))
    TYPES[annotation] = numba_class(annotation.__name__)


def call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    """Emit a call to the function or LLVM intrinsic of this name."""
    shape = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), values)


def _extreme(comparison: str) -> Any:
    def of_ints(builder: Any, first: Any, second: Any) -> Any:
        return builder.select(builder.icmp_signed(comparison, second, first), second, first)

    def of_floats(builder: Any, first: Any, second: Any) -> Any:
        return builder.select(builder.fcmp_ordered(comparison, second, first), second, first)

    handle = primitive(int, [int, int], of_ints)
    overload(handle, float, [float, float], of_floats)
    return handle


# These stand in for Python's own, which numba would compile from source for each type.
BUILTINS = {
    "min": _extreme("<"),
    "max": _extreme(">"),
    "abs": primitive(int, [int], lambda b, x: call(b, "llvm.abs.i64", WORD, x, ir.IntType(1)(0))),
    "int": primitive(int, [int], lambda _, word: word),
    "float": primitive(float, [float], lambda _, number: number),
}
overload(BUILTINS["int"], int, [float], lambda b, number: b.fptosi(number, WORD))
overload(BUILTINS["abs"], float, [float], lambda b, x: call(b, "llvm.fabs.f64", x.type, x))
