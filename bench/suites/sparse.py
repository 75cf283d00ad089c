"""Products with a sparse matrix, beside SciPy and GraphBLAS. SparseBench builds the same inputs."""

import timeit

from harness.suite import Suite

suite = Suite("SparseBench")
for product, at_most in [("vector", 1.0), ("dense", 1.0), ("sparse", 0.8), ("triangles", 0.8)]:
    for matrix in ["random", "laplacian", "powerlaw"]:
        suite.case(f"{product}-{matrix}", at_most=at_most)

DENSE_COLUMNS = 32


def uniform(count, stream):
    """SplitMix64's numbers in [0, 1), which both sides can compute for any index."""
    import numpy as np

    z = (np.arange(count, dtype=np.uint64) + np.uint64(stream << 40)) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return ((z ^ (z >> np.uint64(31))) >> np.uint64(11)) * 2.0**-53


def matrix_named(name):
    import numpy as np
    import scipy.sparse as sp

    if name == "laplacian":
        line = sp.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(64, 64))
        return sp.csr_array(sp.kronsum(sp.kronsum(line, line), line))
    if name == "random":
        n, count = 200_000, 2_000_000
        rows, columns = np.arange(count) // 10, (uniform(count, 1) * n).astype(np.int64)
    else:
        n, count = 100_000, 500_000
        rows, columns = ((uniform(count, s) ** 2 * n).astype(np.int64) * 7919 % n for s in (1, 2))
    a = sp.csr_array((uniform(count, 3), (rows.astype(np.int32), columns.astype(np.int32))), (n, n))
    return a if name == "random" else a + a.T


def operands(case):
    import scipy.sparse as sp

    product, name = case.split("-")
    a = matrix_named(name)
    n = a.shape[0]
    if product == "triangles":
        a = sp.csr_array(sp.tril((a + a.T) != 0, -1), dtype=float)
    if product == "vector":
        return product, a, uniform(n, 4)
    if product == "dense":
        return product, a, uniform(n * DENSE_COLUMNS, 4).reshape(n, DENSE_COLUMNS)
    return product, a, a


def fastest(*ways):
    return min(ways, key=lambda way: min(timeit.repeat(way, number=1, repeat=2)))


@suite.peer("scipy", env="numpy")
def scipy(case, measure):
    product, a, b = operands(case)
    if product == "triangles":
        measure(lambda: (a @ a).multiply(a).sum(), checksum=float)
    else:
        measure(lambda: a @ b, checksum=lambda c: abs(c).sum())


@suite.peer("graphblas", env="numpy")
def graphblas(case, measure):
    import graphblas as gb

    def total(c):
        magnitudes = gb.unary.abs(c)
        return (magnitudes.reduce_scalar() if c.ndim == 2 else magnitudes.reduce()).value

    product, a, b = operands(case)
    a = gb.io.from_scipy_sparse(a)
    if product == "triangles":
        upper = a.T.new()

        def count(left, right):
            wedges = gb.semiring.plus_pair["INT64"](left @ right).new(mask=a.S)
            return wedges.reduce_scalar(allow_empty=False).value

        ways = [lambda: count(a, a), lambda: count(a, a.T), lambda: count(a, upper.T)]
        measure(fastest(*ways), checksum=float)
    elif product == "vector":
        x = gb.Vector.from_dense(b)
        measure(lambda: a.mxv(x).new(), checksum=total)
    else:
        b = gb.Matrix.from_dense(b) if product == "dense" else a
        measure(lambda: a.mxm(b).new(), checksum=total)
