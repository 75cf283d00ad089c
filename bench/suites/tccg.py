"""The contractions of the TCCG benchmark, beside NumPy's and PyTorch's einsum."""

from harness.suite import DATA, Suite
from suites._operands import operand, second_slab

suite = Suite("TccgBench")

ROWS = [line.split("\t") for line in (DATA / "contractions" / "tccg.tsv").read_text().splitlines()]
SIZES = {}

for dtype, column, rtol in (("float64", 4, 1e-9), ("float32", 5, 1e-3)):
    for row in ROWS[1:]:
        name = f"{row[0]} {row[1]} {dtype}"
        SIZES[name] = {size[0]: int(size[2:]) for size in row[column].split(",")}
        suite.case(name, at_most=1.1, rtol=rtol, group=f"tccg {dtype} (target 0.6)")


def problem(case):
    """Returns the spec and operands. The table is column-major, so each term is reversed."""
    _, terms, dtype = case.split()
    c, a, b = (term[::-1] for term in terms.split("-"))
    shapes = ([SIZES[case][label] for label in term] for term in (a, b))
    return f"{a},{b}->{c}", [operand(shape, dtype) for shape in shapes]


@suite.peer("numpy", env="numpy")
def numpy(case, measure):
    import numpy as np

    spec, operands = problem(case)
    measure(lambda: np.einsum(spec, *operands, optimize=True), second_slab)


@suite.peer("torch", env="heat")
def torch(case, measure):
    import torch

    spec, operands = problem(case)
    tensors = [torch.from_numpy(array) for array in operands]
    measure(lambda: torch.einsum(spec, *tensors), lambda result: second_slab(result.numpy()))
