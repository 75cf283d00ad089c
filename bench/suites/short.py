"""Short programs as a new user writes them, timed from source to exit on their second start.

Each is a file in bench/short, beside the same lines in NumPy or SciPy, and prints one number.
"""

import functools
import random
import shutil
import sys
import tempfile

from harness import machine
from harness.suite import ROOT, SCRATCH, Suite

SOURCES = ROOT / "bench" / "short"
TABLE = SCRATCH / "table.csv"
WHOLE_PROCESS = [sys.executable, "-m", "harness.whole_process", "--checksum"]
GROUP = "short programs (target 1.5)"
PROGRAMS = ("sweep", "flow", "circuit", "page_rank", "summary", "reaction", "training")

started = set()
copies = functools.cache(tempfile.TemporaryDirectory)

suite = Suite(None)
suite.case("trivial", at_most=0.5, tartan=["tartan-process"], peers=["jax"])
suite.case("heat", at_most=1, tartan=["tartan-process"], peers=["numpy"])
for name in PROGRAMS:
    suite.case(name, at_most=2, tartan=["tartan-process"], peers=["numpy"], group=GROUP)


def arguments(case):
    if case == "summary" and not TABLE.exists():
        draw = random.Random(1).gauss
        rows = (",".join(f"{draw(100, 15):.4f}" for _ in range(8)) for _ in range(1_000_000))
        TABLE.write_text("\n".join(["a,b,c,d,e,f,g,h", *rows, ""]))
    return [TABLE] if case == "summary" else []


def timed(side, case, command):
    again = ["--again"] if (side, case) in started else []
    started.add((side, case))
    return [*WHOLE_PROCESS, *again, *command, *arguments(case)]


@suite.command("tartan-process")
def tartan(case):
    # In a new folder, a program is compiled at its first start.
    copy = shutil.copy(SOURCES / f"{case.title().replace('_', '')}.java", copies(case).name)
    return timed("tartan", case, [ROOT / "tartan", "run", copy])


@suite.command("numpy")
def numpy(case):
    return timed("numpy", case, [*machine.python("numpy", 1), SOURCES / f"{case}.py"])


@suite.command("jax")
def jax(case):
    return timed("jax", case, [*machine.python("jax", 1), SOURCES / f"{case}.py"])
