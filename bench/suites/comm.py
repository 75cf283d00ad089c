"""The communicator's collectives, beside the same MPI calls from C and from mpi4py."""

from harness import machine
from harness.suite import RANKS, ROOT, Suite

suite = Suite("CommBench")

suite.case("allReduce-8", at_most=1.3, tartan=[RANKS], peers=["c"])
suite.case("allReduce-8-python", at_most=1.0, tartan=[RANKS], peers=["mpi4py"])
for operation in ("allReduce", "allToAll", "neighborAllToAll"):
    for size in (1 << 20, 32 << 20):
        suite.case(f"{operation}-{size}", at_most=1.05, tartan=[RANKS], peers=["c"])


@suite.command("c")
def c(case):
    return [*machine.c_program(ROOT / "bench/c/collectives.c"), *case.split("-")]


@suite.peer("mpi4py", env="heat", ranks=2)
def mpi4py(case, measure):
    import numpy as np
    from mpi4py import MPI

    comm = MPI.COMM_WORLD
    source, target = np.array([float(comm.rank)]), np.empty(1)
    send, receive = [source, MPI.DOUBLE], [target, MPI.DOUBLE]
    measure(lambda: comm.Allreduce(send, receive), checksum=lambda _: target[0])
