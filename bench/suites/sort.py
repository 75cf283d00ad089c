"""Sorting 100 million uniform doubles.

NumPy's sort is the fastest peer, though it runs on one thread. Heat's always finds the positions too.
"""

from harness.suite import Suite

COUNT = 100_000_000
MULTIPLIER = 0x9E3779B97F4A7C15 - 2**64

suite = Suite("SortBench")
suite.case("sort", at_most=1.0, peers=("numpy",))
suite.case("sort beside heat", at_most=0.5, peers=("heat",))


def values():
    """The same hash of each index as SortBench."""
    import numpy as np

    x = np.arange(COUNT, dtype=np.int64)
    x *= MULTIPLIER
    x ^= x >> 32
    x *= MULTIPLIER
    return (x >> 11) * 2.0**-53


# One rank is Heat's best setting: across ranks, its sort visits every element in a Python loop.
@suite.peer("heat", env="heat", variables={"THP_MEM_ALLOC_ENABLE": "1"})
def heat(case, measure):
    import heat as ht
    import torch

    x = ht.array(torch.from_numpy(values()))
    measure(lambda: ht.sort(x), lambda result: result[0][: COUNT // 3].sum().item())


@suite.peer("numpy", env="numpy")
def numpy(case, measure):
    import numpy as np

    x = values()
    measure(lambda: np.sort(x), lambda result: result[: COUNT // 3].sum())
