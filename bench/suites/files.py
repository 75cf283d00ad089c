"""Loading files from the page cache. The cases of a tenth the size show how cost grows.

Tartan sorts a matrix's entries and sums its duplicates as it reads; mmread leaves them as they come.
"""

from harness.suite import SCRATCH, Suite

suite = Suite("FilesBench")
suite.case("npy-103-MiB", peers=("numpy",))
suite.case("npy-1024-MiB", at_most=1.0, peers=("numpy",))
suite.case("mtx-2-million-by-rows", peers=("scipy",))
for order in "by-rows", "by-columns", "shuffled":
    suite.case(f"mtx-20-million-{order}", at_most=1.25, peers=("scipy",))


def input_of(case):
    """FilesBench writes it, in the turn before the peer's first."""
    return SCRATCH / f"{case}.{case.split('-')[0]}"


@suite.peer("numpy", env="numpy")
def numpy(case, measure):
    import numpy as np

    measure(lambda: np.load(input_of(case)), checksum=np.sum)


@suite.peer("scipy", env="numpy")
def scipy(case, measure):
    from scipy.io import mmread

    measure(lambda: mmread(input_of(case)), checksum=lambda matrix: matrix.data.sum())
