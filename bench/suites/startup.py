"""A whole `tartan einsum` process on a small file, beside merely importing Heat."""

import sys

from harness import machine
from harness.suite import ROOT, Suite

SAMPLE = ROOT / "examples" / "data" / "flights.mtx"
EINSUM = [ROOT / "tartan", "einsum", "ik,kj->ij", SAMPLE, SAMPLE, "--semiring", "min-plus"]
WHOLE_PROCESS = [sys.executable, "-m", "harness.whole_process"]

suite = Suite(None)
suite.case("einsum", at_most=0.25, tartan=["tartan-process", "tartan-mpirun"])


@suite.command("tartan-process")
def one_rank(case):
    return [*WHOLE_PROCESS, *EINSUM]


@suite.command("tartan-mpirun")
def two_ranks(case):
    return [*WHOLE_PROCESS, *machine.MPIRUN, *EINSUM]


@suite.command("import-heat")
def import_heat(case):
    return [*WHOLE_PROCESS, *machine.python("heat", 1), "-c", "import heat"]
