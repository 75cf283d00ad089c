"""Einsums of many operands beside opt_einsum, and the overhead of a small one beside NumPy."""

import math

from harness.suite import DATA, Suite

suite = Suite("NetworksBench")

TABLE = (DATA / "contractions" / "einsum_benchmark.tsv").read_text(encoding="utf-8")
INSTANCES = {row[0]: row for row in (line.split("\t") for line in TABLE.splitlines()[1:])}

for name in INSTANCES:
    suite.case(name, at_most=0.8)
suite.case("small matmul 8")


def operand(shape):
    import numpy as np

    size = math.prod(shape)
    return ((1 + np.arange(size) % 7) / 4 / math.sqrt(size)).reshape(shape)


@suite.peer("numpy", env="numpy")
def numpy(case, measure):
    import numpy as np
    import opt_einsum

    if case not in INSTANCES:
        a = operand((8, 8))
        measure(lambda: np.einsum("ik,kj->ij", a, a), checksum=np.sum)
        return
    spec, shapes, path = INSTANCES[case][6:9]
    shapes = [tuple(map(int, shape.split("x"))) for shape in shapes.split(",")]
    path = [tuple(map(int, pair.split(","))) for pair in path.split()]
    planned = opt_einsum.contract_expression(spec, *shapes, optimize=path)
    operands = [operand(shape) for shape in shapes]
    measure(lambda: planned(*operands), checksum=np.sum)
