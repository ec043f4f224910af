"""Turns one kernel into LLVM instructions, with numba's compiler.

Only three of its stages run (bytecode, type inference and lowering), and only its support for
numbers, tuples and `range` is loaded. The rest would double the time of a first run.
"""

import operator
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import callconv, compiler, cpu, funcdesc, lowering, targetconfig, typeinfer, typing
from numba.core import ir as numba_ir
from numba.core.compiler_lock import global_compiler_lock
from numba.core.errors import NumbaWarning, WarningsFixer  # type: ignore[attr-defined]
from numba.core.typing import arraydecl, builtins, templates  # noqa: F401 (they declare types)

from .faults import CHECKED, fail, require
from .primitives import BUILTINS, WORD, RefusalError

_SHIFTS = operator.lshift, operator.rshift, operator.ilshift, operator.irshift


class _Typing(typing.BaseContext):  # type: ignore[misc]
    """Remembers what it has resolved: nearly every operation is on the same few types."""

    def __init__(self) -> None:
        self._resolved: dict[object, Any] = {}
        super().__init__()

    def refresh(self) -> None:
        # Each attribute that numba implements in Python would load all the rest of numba.
        known = templates.builtin_registry.attributes
        known[:] = [a for a in known if not issubclass(a, templates._OverloadAttributeTemplate)]
        self.install_registry(templates.builtin_registry)

    def resolve_function_type(self, function: Any, arguments: Any, keywords: Any) -> Any:
        key = function, tuple(arguments), tuple(dict(keywords).items())
        if key not in self._resolved:
            self._resolved[key] = super().resolve_function_type(function, arguments, keywords)
        return self._resolved[key]


class _Inferer(typeinfer.TypeInferer):  # type: ignore[misc]
    """A constant is an int like any other, and not a type of its own."""

    def add_type(self, name: str, kind: Any, loc: Any, unless_locked: bool = False) -> None:
        super().add_type(name, types.unliteral(kind), loc, unless_locked)

    def lock_type(self, name: str, kind: Any, loc: Any, literal_value: Any = None) -> None:
        super().lock_type(name, types.unliteral(kind), loc)

    def constrain_statement(self, statement: Any) -> None:
        if not isinstance(statement, numba_ir.Raise):
            super().constrain_statement(statement)


class _Convention(callconv.CPUCallConv):  # type: ignore[misc]
    def return_user_exc(self, builder: Any, kind: type, *_: Any, **__: Any) -> None:
        fail(builder, kind.__name__)


class _KernelContext(cpu.CPUContext):  # type: ignore[misc]
    def load_additional_registries(self) -> None:
        from numba.cpython import builtins, iterators, numbers, rangeobj, tupleobj  # noqa: F401, F811

    def post_lowering(self, module: Any, library: Any) -> None:
        """Kernels need nothing of numba's runtime."""

    def add_linking_libs(self, libraries: Any) -> None:
        """Nor anything that numba compiles by itself: the compiler refuses a call to such code."""

    @property
    def call_conv(self) -> Any:
        return _Convention(self)

    def cast(self, builder: Any, value: Any, given: Any, wanted: Any) -> Any:
        if isinstance(given, types.Float) and isinstance(wanted, types.Integer):
            raise RefusalError(f"{builder.source_line}: a float would lose bits: write int(...)")
        return super().cast(builder, value, given, wanted)


class _Lower(lowering.Lower):  # type: ignore[misc]
    def lower_inst(self, instruction: Any) -> None:
        self.builder.source_line = f"{Path(self.loc.filename).name}:{self.loc.line}"
        if isinstance(instruction, numba_ir.Raise):
            fail(self.builder, "an assertion failed")
            return
        if isinstance(instruction, numba_ir.Assign):
            kind = self.typeof(instruction.target.name)
            parts = getattr(kind, "types", [kind])  # of a tuple
            if isinstance(kind, types.ExceptionInstance) or types.unicode_type in parts:
                return  # an assertion's message or a call's keywords, which no code reads
            if types.uint64 in parts:
                raise RefusalError(f"{self.builder.source_line}: 2**63 or more needs signed(...)")
        super().lower_inst(instruction)

    def lower_binop(self, result: Any, expression: Any, operation: Any) -> Any:
        if CHECKED and operation in _SHIFTS:  # Python would go on shifting; processors differ
            name = expression.rhs.name
            bits = self.context.cast(
                self.builder, self.loadvar(name), self.typeof(name), types.int64
            )
            within = self.builder.icmp_unsigned("<", bits, WORD(64))
            require(self.builder, within, "a shift is not of 0 to 63 bits")
        return super().lower_binop(result, expression, operation)


class _Library:
    """Stands in for numba's code library, which would optimise and link each function alone."""

    def create_ir_module(self, name: str) -> Any:
        return ir.Module(name)

    def add_ir_module(self, module: Any) -> None:
        pass


@cache
def target_context() -> Any:
    context = _KernelContext(_Typing())
    context.error_model = callconv.create_error_model("numpy", context)  # division by 0 gives 0
    return context


def lower(function: Callable[..., Any], signature: Any) -> Any:
    """The LLVM function, in numba's calling convention and in a module of its own."""
    context = target_context()
    with global_compiler_lock, targetconfig.ConfigStack().enter(compiler.Flags()):
        context.refresh()
        code = compiler.run_frontend(_as_built(function))
        typemap, result, calls = _infer_types(context.typing_context, code, signature)
        description = funcdesc.PythonFunctionDescriptor.from_specialized_function(
            code, typemap, result, calls, context.mangler, inline=True, noalias=False, abi_tags=()
        )
        lowerer = _Lower(context, _Library(), description, code)
        lowerer.lower()
    return lowerer.function


def _infer_types(context: Any, code: Any, signature: Any) -> Any:
    inferer = _Inferer(context, code, WarningsFixer(NumbaWarning))
    with context.callstack.register(target_context().target, inferer, code.func_id, signature.args):
        for index, (name, kind) in enumerate(zip(code.arg_names, signature.args, strict=True)):
            inferer.seed_argument(name, index, kind)
        inferer.seed_return(signature.return_type)
        inferer.build_constraint()
        inferer.propagate()
        return inferer.unify()


def _as_built(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function with the kernels' own builtins, and its assertions only in the checked build."""
    code = _functions_in(function.__code__.co_filename)[function.__name__]
    return FunctionType(code, BUILTINS | function.__globals__)


@cache
def _functions_in(file: str) -> dict[str, CodeType]:
    module = compile(Path(file).read_bytes(), file, "exec", optimize=0 if CHECKED else 1)
    return {code.co_name: code for code in module.co_consts if isinstance(code, CodeType)}
