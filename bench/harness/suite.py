"""What a suite file declares: its cases, and how each peer runs them."""

import importlib
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT.parent / "shared" / "data"
SCRATCH = ROOT / "bench" / "target"

RANKS = "tartan-ranks"
THREADS = "tartan-threads"


@dataclass(frozen=True)
class Case:
    name: str
    at_most: float | None
    tartan: tuple
    peers: tuple | None
    rtol: float
    group: str | None


@dataclass(frozen=True)
class PythonPeer:
    run: object
    env: str
    ranks: int
    variables: dict


@dataclass(frozen=True)
class CommandPeer:
    argv: object


@dataclass(frozen=True)
class Baseline:
    java_class: str


class Suite:
    def __init__(self, java_class):
        self.java_class = java_class
        self.cases = []
        self.peers = {}
        self.prepare = lambda case: None

    def case(self, name, at_most=None, tartan=(RANKS, THREADS), peers=None, rtol=1e-9, group=None):
        """Adds a case, which `peers` run (all by default).

        `at_most` is the target for Tartan's time over the fastest peer's, and `rtol` the relative
        tolerance of the checksums. Cases of one `group` also get a geometric mean.
        """
        self.cases.append(Case(name, at_most, tuple(tartan), peers, rtol, group))

    def preparation(self, prepare):
        """Decorates `prepare(case_name)`, which makes what all sides need, before their turns."""
        self.prepare = prepare
        return prepare

    def peer(self, name, env, ranks=1, variables=None):
        """Decorates `run(case_name, measure)`, which runs in the conda environment `env`.

        It imports what it needs, builds the inputs and calls `measure(work, checksum)` once.
        With `ranks=2` it runs under that environment's MPI, with one thread a rank.
        """

        def register(run):
            self.peers[name] = PythonPeer(run, env, ranks, variables or {})
            return run

        return register

    def baseline(self, name, java_class):
        """Adds a peer that is Tartan itself, at one rank with 2 threads, running another class."""
        self.peers[name] = Baseline(java_class)

    def command(self, name):
        """Decorates `argv(case_name)`, which gives a command that is started for each turn.

        The command prints `result SECONDS FIRST_SECONDS CHECKSUM PEAK_BYTES`. `machine.c_program`
        builds such a command. A name that starts with "tartan" makes it one of Tartan's sides.
        """

        def register(argv):
            self.peers[name] = CommandPeer(argv)
            return argv

        return register


def load(name):
    return importlib.import_module(f"suites.{name}").suite


def names():
    return sorted(path.stem for path in (ROOT / "bench" / "suites").glob("[a-z]*.py"))
