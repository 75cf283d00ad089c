"""Loading files from the page cache. Each large case has a twin of a tenth the size, to show growth."""

from harness.suite import SCRATCH, Suite

suite = Suite("FilesBench")
suite.case("npy 102 MiB", peers=("numpy",))
suite.case("npy 1 GiB", at_most=1.0, peers=("numpy",))
suite.case("mtx 2 million", peers=("scipy",))
suite.case("mtx 20 million", at_most=1.25, peers=("scipy",))


@suite.peer("numpy", env="numpy")
def numpy(case, measure):
    import numpy as np

    measure(lambda: np.load(input_of(case)), checksum=np.sum)


@suite.peer("scipy", env="numpy")
def scipy(case, measure):
    from scipy.io import mmread

    measure(lambda: mmread(input_of(case)), checksum=lambda matrix: matrix.data.sum())
