"""The compiler does what Python would, or refuses; the loader and the checks catch misuse."""

import subprocess
import sys
from ctypes import ArgumentError

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastsearch import FOUR
from fastsearch.engine.compiler.loader import KernelError
from fastsearch.engine.compiler.unit import CHECKED_VARIABLE, Unit, Words
from fastsearch.engine.kernel.loader import load_unit
from fastsearch.engine.runtime.blocks import words_of

WORDS = st.integers(-(2**63), 2**63 - 1)


class Samples(Unit):
    sources = ("tests.kernel.samples",)

    def mixed(self, first: int, second: int) -> int: ...
    def grows(self, word: int) -> int: ...
    def divided(self, first: int, second: int) -> int: ...
    def clamped(self, word: int, low: int, high: int) -> int: ...
    def square(self, index: int) -> int: ...
    def is_even(self, number: int) -> int: ...
    def by_keywords(self, word: int) -> int: ...
    def fill(self, memory: Words, words: int, value: int) -> None: ...
    def read_part(self, memory: Words, start: int, index: int) -> int: ...
    def clear_vector(self, memory: Words, index: int) -> None: ...
    def lowest_cell(self, bits: int) -> int: ...
    def shifted(self, cell: int) -> int: ...


def load(checked):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(CHECKED_VARIABLE, str(int(checked)))
        return load_unit(Samples, FOUR)


@pytest.fixture(scope="module", params=[False, True], ids=["normal", "checked"])
def samples(request):
    return load(request.param)


def wrapped(number):
    return (number + 2**63) % 2**64 - 2**63


@given(WORDS, WORDS)
def test_arithmetic_wraps(samples, first, second):
    exact = (first * 0x9E3779B97F4A7C15 + second) * first - second % 2**64 // 128 + first // 8 * 512
    assert samples.mixed(first, second) == wrapped(exact)
    assert (samples.grows(2**63 - 1), samples.grows(5)) == (0, 1)


@given(st.integers(-999, 999), st.integers(-99, 99).filter(bool))
def test_division_and_the_builtins_are_pythons(samples, first, second):
    assert samples.divided(first, second) == first // second * 1000 + first % second
    assert samples.divided(first, 0) == 0
    expected = abs(min(max(first, second), 500)) + int(abs(min(0.5, first)) * 4)
    assert samples.clamped(first, second, 500) == expected


def test_tuples_recursion_keywords_and_memory(samples):
    assert [samples.square(index) for index in range(5)] == [0, 1, 4, 9, 0]
    assert [samples.is_even(number) for number in range(4)] == [1, 0, 1, 0]
    assert samples.by_keywords(word=7) == 6
    assert samples.fill(memory := words_of([1, 2, 3]), 2, -9) is None
    assert (list(memory), samples.read_part(memory, 1, 1)) == ([-9, -9, 3], 3)


@pytest.mark.parametrize("arguments", [(1,), (1, 2, 3), (1, 2.5), (1, words_of([2]))])
def test_wrong_arguments_never_reach_a_kernel(samples, arguments):
    with pytest.raises((TypeError, ArgumentError)):
        samples.mixed(*arguments)


def test_a_number_is_not_memory(samples):
    with pytest.raises((TypeError, ArgumentError)):
        samples.fill(4096, 1, 1)


def test_a_method_that_differs_from_its_kernel_fails_to_load():
    def mixed(self, first: int) -> int: ...

    members = {name: each for name, each in vars(Samples).items() if not name.startswith("_")}
    with pytest.raises(TypeError, match=r"mixed is \(first: int\) -> int, but .* second: int"):
        load_unit(type("Samples", (Unit,), members | {"mixed": mixed}), FOUR)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda kernel, memory: kernel.fill(memory, 10**18, 7), "out of bounds"),
        (lambda kernel, memory: kernel.read_part(memory, 0, 2), "out of bounds"),
        (lambda kernel, memory: kernel.read_part(memory, 0, -1), "out of bounds"),
        (lambda kernel, memory: kernel.read_part(memory, 19, 0), "out of bounds"),
        (lambda kernel, memory: kernel.clear_vector(memory, 1), "out of bounds"),
        (lambda kernel, _: kernel.lowest_cell(0), "assertion failed"),
        (lambda kernel, _: kernel.shifted(64), "shift"),
    ],
)
def test_the_checked_build_names_the_line_that_failed(call, cause):
    kernel = load(checked=True)
    with pytest.raises(KernelError, match=rf"samples.py:\d+: .*{cause}"):
        call(kernel, words_of([0] * 20))
    assert kernel.lowest_cell(8) == 3


def test_the_normal_build_has_no_assertions():
    assert load(checked=False).lowest_cell(0) == 64


REFUSED = {
    "(x: int) -> float:\n    return x / 2": "an export takes int and Memory",
    "(x: bool) -> int:\n    return x": "an export takes int and Memory",
    "(x: int) -> int:\n    return x / 1": "a float would lose bits",
    "(x: Memory) -> None:\n    x[0] = 0.5": "setitem",
    "(x: int) -> int:\n    return lowest(x * 0.5)": "lowest",
    "(x: int) -> int:\n    return x + 0xFFFF_FFFF_FFFF_FFFF": "needs signed",
    "(x: int) -> int:\n    return (1, 2)[x]": "IndexError is possible",
    "(x: int) -> int:\n    for y in range(0, 9, x):\n        x += y\n    return x": "ValueError is",
    "(x: int) -> int:\n    if x:\n        raise ValueError\n    return x": "cannot raise",
    "(x: int) -> int:\n    return len([x, x])": "sample",
    "(x: int) -> int:\n    return signed(x)": "signed",
    "(x: int) -> int:\n    if x:\n        return x": "sample",
    "(x) -> int:\n    return x": "x needs a type",
    "(x: int = 1) -> int:\n    return x": "no default",
}
IMPORTS = """\
from fastsearch.engine.compiler.dialect import Memory, export
from fastsearch.engine.compiler.bits import lowest, signed
"""
BUILD_EACH = """
import sys
from fastsearch.engine.compiler.dialect import KERNELS
from fastsearch.engine.compiler.build import compile_unit, this_machine
from fastsearch.engine.compiler.primitives import RefusalError
for source in sys.argv[1:]:
    try:
        print("built", len(compile_unit([source], this_machine()).code))
    except RefusalError as error:
        print("refused:", error)
    KERNELS.popitem()
"""


def test_what_machine_code_would_not_honour_is_refused(tmp_path):
    names = [f"case{number}" for number in range(len(REFUSED))]
    for name, rest in zip(names, REFUSED, strict=True):
        (tmp_path / f"{name}.py").write_text(f"{IMPORTS}@export\ndef sample{rest}\n")
    done = subprocess.run(
        [sys.executable, "-c", BUILD_EACH, *names], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    for (source, cause), said in zip(REFUSED.items(), done.stdout.splitlines(), strict=True):
        assert said.startswith("refused:") and cause in said, source
