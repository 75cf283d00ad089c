"""Moving a float64 4096 x 4096 matrix between splits, alone and inside an addition."""

from harness import machine
from harness.suite import RANKS, ROOT, Suite

N = 4096

suite = Suite("LayoutBench")
suite.case("resplit-rows-to-columns", at_most=1.05, tartan=[RANKS])
suite.case("resplit-columns-to-rows", at_most=1.05, tartan=[RANKS])
suite.case("mixed-split-add", at_most=0.5, tartan=[RANKS], peers=("heat",))


@suite.command("c")
def c(case):
    return [*machine.c_program(ROOT / "bench/c/resplit.c"), case.removeprefix("resplit-")]


@suite.peer("heat", env="heat", ranks=2)
def heat(case, measure):
    import heat as ht
    import torch

    def checksum(result):
        shard = result.larray.reshape(-1)
        return (shard * (torch.arange(len(shard)) % 7)).sum()

    part = N // ht.MPI_WORLD.size
    first = ht.MPI_WORLD.rank * part * N
    shard = torch.arange(first, first + part * N, dtype=torch.float64).reshape(part, N)
    rows = ht.array(shard, is_split=0, copy=False)
    if case == "resplit-rows-to-columns":
        return measure(lambda: ht.resplit(rows, 1), checksum)
    columns = ht.resplit(rows, 1)
    if case == "resplit-columns-to-rows":
        return measure(lambda: ht.resplit(columns, 0), checksum)
    measure(lambda: rows + ht.resplit(columns, 0), checksum)
