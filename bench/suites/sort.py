"""Sorting 100 million uniform doubles. NumPy's sort runs on one thread, and is shown for scale."""

from harness.suite import Suite

COUNT = 100_000_000
MULTIPLIER = 0x9E3779B97F4A7C15 - 2**64

suite = Suite("SortBench")
suite.case("sort", at_most=0.5, peers=("heat",))
suite.case("sort beside numpy", peers=("numpy",))


def values(start, stop):
    """The same hash of each index as SortBench."""
    import numpy as np

    x = np.arange(start, stop, dtype=np.int64)
    x *= MULTIPLIER
    x ^= x >> 32
    x *= MULTIPLIER
    return (x >> 11) * 2.0**-53


@suite.peer("heat", env="heat", ranks=2, variables={"THP_MEM_ALLOC_ENABLE": "1"})
def heat(case, measure):
    import heat as ht
    import torch

    comm = ht.MPI_WORLD
    start, stop = (COUNT * rank // comm.size for rank in (comm.rank, comm.rank + 1))
    x = ht.array(torch.from_numpy(values(start, stop)), is_split=0)

    def checksum(result):
        result = result[0] if isinstance(result, tuple) else result
        return result[: COUNT // 3].sum().item()

    measure(lambda: ht.sort(x), checksum)


@suite.peer("numpy", env="numpy")
def numpy(case, measure):
    import numpy as np

    x = values(0, COUNT)
    measure(lambda: np.sort(x), lambda result: result[: COUNT // 3].sum())
