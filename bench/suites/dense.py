"""Matrix products, one tensor contraction, axis permutations, semirings, and first calls."""

import math

from harness import machine
from harness.suite import ROOT, Suite
from suites._operands import operand, second_slab

suite = Suite("DenseBench")

SPLITS = ("0", "1", "none")
for left in SPLITS:
    for right in SPLITS:
        suite.case(f"matmul 4096 {left} {right}", at_most=1.0, peers=("numpy", "heat"))
suite.case("gram 128x262144", at_most=1.0, peers=("numpy", "heat"))
suite.case("einsum abcd,ebad->ce", at_most=1.0, peers=("numpy",))

PERMUTATIONS = (
    "4096x4096 10",
    "4000x4194 10",
    "256x256x256 021",
    "256x256x256 210",
    "64x64x64x64 2031",
    "64x64x64x64 2103",
    "28x28x28x28x27 43210",
    "16x16x16x16x16x16 315204",
    "16x16x16x16x16x16 543210",
)
for permutation in PERMUTATIONS:
    suite.case(f"permute {permutation}", at_most=1.5, peers=("memcpy",), group="permute")

suite.case("min-plus 1024", at_most=0.07, peers=("graphblas",))
suite.case("own-semiring 1024", at_most=0.2, peers=("graphblas",))

for work in ("matmul 2048 0 0", "permute 4096x4096 10"):
    suite.case(f"first {work}", at_most=2.0, tartan=("tartan-first-call",), peers=("warm",))


@suite.peer("numpy", env="numpy")
def numpy(case, measure):
    import numpy as np

    kind, size, *_ = case.split()
    if kind == "matmul":
        a, b = operand((int(size),) * 2), operand((int(size),) * 2)
        measure(lambda: a @ b, second_slab)
    elif kind == "gram":
        a = operand((128, 262144))
        measure(lambda: a @ a.T, second_slab)
    else:
        a, b = operand((64,) * 4), operand((64,) * 4)
        measure(lambda: np.einsum(size, a, b, optimize=True), second_slab)


@suite.peer("heat", env="heat", ranks=2)
def heat(case, measure):
    import heat as ht

    kind, size, *splits = case.split()
    if kind == "gram":
        a = ht.array(operand((128, 262144)), split=1)
        b = a.T
    else:
        axes = (None if split == "none" else int(split) for split in splits)
        a, b = (ht.array(operand((int(size),) * 2), split=axis) for axis in axes)
    measure(lambda: a @ b, lambda result: second_slab(result.numpy()))


@suite.peer("graphblas", env="numpy")
def graphblas(case, measure):
    import graphblas as gb

    a, b = (gb.Matrix.from_dense(operand((1024, 1024))) for _ in range(2))
    semiring = gb.semiring.min_plus if case.startswith("min-plus") else lukasiewicz(gb)
    measure(lambda: a.mxm(b, semiring).new().wait(), lambda result: second_slab(result.to_dense()))


def lukasiewicz(gb):
    """Fuzzy logic's semiring. Given as C, the operator is compiled into GraphBLAS's kernel."""
    if not hasattr(gb.binary.ss, "t_norm"):
        gb.ss.config["jit_c_compiler_name"] = "gcc"
        gb.ss.config["jit_c_compiler_flags"] = "-O3 -march=native -fPIC -fopenmp"
        gb.ss.config["jit_c_linker_flags"] = "-shared"
        gb.ss.config["jit_c_libraries"] = "-lm"
        gb.ss.config["jit_c_control"] = "on"
        source = (
            "void t_norm(double *z, const double *x, const double *y)"
            " { double t = *x + *y - 1; *z = t > 0 ? t : 0; }"
        )
        gb.binary.ss.register_new("t_norm", source, "FP64", "FP64", "FP64")
    return gb.semiring.register_anonymous(gb.monoid.max, gb.binary.ss.t_norm)


@suite.command("memcpy")
def memcpy(case):
    count = math.prod(map(int, case.split()[1].split("x")))
    return [*machine.c_program(ROOT / "bench/c/memcpy.c"), str(count)]


def new_process(call, case):
    program = ROOT / "bench/src/main/java/dev/tartan/bench/FirstCall.java"
    return [ROOT / "tartan", "run", program, call, case.removeprefix("first ")]


suite.command("tartan-first-call")(lambda case: new_process("first", case))
suite.command("warm")(lambda case: new_process("warm", case))
