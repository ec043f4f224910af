"""What a failed assertion or check does. Kernels have no exceptions.

In the checked build every kernel takes one more argument: where to put the address of a message.
Each caller returns as soon as there is one, and Python raises it. In the normal build a failure
calls a function that does not exist, so the compiler refuses a kernel that can still reach one.
"""

import os
from typing import Any

from llvmlite import ir
from numba.core import callconv, cgutils

from .primitives import call
from .unit import CHECKED_VARIABLE

CHECKED = os.environ.get(CHECKED_VARIABLE) == "1"
FAILURE = "failure at "
MESSAGE_SLOT = ir.IntType(8).as_pointer().as_pointer()


def fail(builder: Any, cause: str) -> None:
    """End the current block with a failure at the source line that is being lowered."""
    message = f"{builder.source_line}: {cause}"
    if not CHECKED:
        call(builder, FAILURE + message, ir.VoidType())
        builder.unreachable()
        return
    text = cgutils.make_bytearray(message.encode() + b"\0")
    stored = cgutils.global_constant(builder.module, builder.module.get_unique_name("fault"), text)
    builder.store(builder.bitcast(stored, MESSAGE_SLOT.pointee), message_slot(builder))
    builder.ret(callconv.RETCODE_EXC)


def require(builder: Any, condition: Any, cause: str) -> None:
    with builder.if_then(builder.not_(condition), likely=False):
        fail(builder, cause)


def message_slot(builder: Any) -> Any:
    """It travels in the argument that numba gives every function for its exceptions."""
    return builder.bitcast(builder.function.args[1], MESSAGE_SLOT)


def return_if_failed(builder: Any) -> None:
    failed = cgutils.is_not_null(builder, builder.load(message_slot(builder)))
    with builder.if_then(failed, likely=False):
        builder.ret(callconv.RETCODE_EXC)
