"""Elementwise functions and reductions on float64 4096², once every operation and type has run."""

import subprocess
import sys
from pathlib import Path

from harness import machine
from harness.suite import ROOT, Suite

SIDE = 4096
PYTHON_PEERS = ("numpy", "heat-ranks", "heat-threads")

suite = Suite("ElementwiseBench")
for name in ["add", "exp", "sum", "sum axis 0", "sum axis 1"]:
    suite.case(name, at_most=0.9)
for name in ["times scalar", "max", "max axis 1", "var axis 0"]:
    suite.case(name, at_most=0.9, peers=PYTHON_PEERS)
suite.case("add 16 elements", at_most=2.0, peers=("numpy",))
# Its target is twice the time of Tartan's own "sum".
suite.case("reproducible sum", peers=("numpy",))
# Complex128 squares of these sides: one fits the second-level cache, and the other fits none.
for name in ["add", "multiply", "exp", "abs"]:
    for side in (128, 2048):
        suite.case(f"complex {name} {side}", at_most=1.1, peers=("numpy",))


def run_complex(np, name, side, measure):
    real = np.arange(side * side).reshape(side, side) % 1000 / 1000
    x = real + 1j * (1 - real)
    operands = (x, x * x)[: getattr(np, name).nin]
    measure(lambda: getattr(np, name)(*operands), lambda result: np.abs(result).sum())


def run(library, arange, case, measure):
    shape = (4, 4) if case == "add 16 elements" else (SIDE, SIDE)
    x = library.reshape(arange(shape[0] * shape[1]) % 1000 / 1000, shape)
    y = x * x
    work = {
        "add": lambda: x + y,
        "add 16 elements": lambda: x + y,
        "exp": lambda: library.exp(x),
        "sum": x.sum,
        "reproducible sum": x.sum,
        "sum axis 0": lambda: x.sum(axis=0),
        "sum axis 1": lambda: x.sum(axis=1),
        "times scalar": lambda: x * 1.5,
        "max": x.max,
        "max axis 1": lambda: library.max(x, axis=1),
        "var axis 0": lambda: x.var(axis=0),
    }[case]
    measure(work, lambda result: (result * result).sum().item())


@suite.peer("numpy", env="numpy")
def numpy(case, measure):
    import numpy as np

    if case.startswith("complex "):
        _, name, side = case.split()
        return run_complex(np, name, int(side), measure)
    run(np, lambda n: np.arange(n, dtype=np.float64), case, measure)


@suite.peer("heat-ranks", env="heat", ranks=2)
@suite.peer("heat-threads", env="heat")
def heat(case, measure):
    import heat as ht

    run(ht, lambda n: ht.arange(n, dtype=ht.float64, split=0), case, measure)


def with_jdk(*words):
    """Returns a command that runs on the JDK that Tartan uses, which need not be the default."""
    finder = ROOT / "tartan-cli/src/main/sh/find-jdk"
    return ["bash", "-c", '. "$0" && PATH=$JAVA_HOME/bin:$PATH exec "$@"', finder, *words]


@suite.command("nd4j")
def nd4j(case):
    folder, jars = ROOT / "bench" / "nd4j", machine.PEERS / "nd4j"
    if not jars.exists():
        goal = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies"
        fetch = with_jdk("mvn", "-q", "-f", folder / "pom.xml", goal, f"-DoutputDirectory={jars}")
        subprocess.run(fetch, check=True, stdout=sys.stderr)
    flags = ["--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow"]
    # ND4J loads the widest build on its path, whether or not the processor can run it.
    wide = "avx512f" in Path("/proc/cpuinfo").read_text()
    path = ":".join(str(jar) for jar in jars.glob("*.jar") if wide or "avx512" not in jar.name)
    return with_jdk("java", *flags, "-cp", path, folder / "Nd4jPeer.java", case)
