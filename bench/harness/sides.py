"""Starts the sides of a suite, and gives each its turns."""

import os
import subprocess
import tempfile
from dataclasses import dataclass

from harness import machine
from harness.suite import RANKS, ROOT, THREADS, Baseline, CommandPeer

JAVA_WORKER = ROOT / "bench/src/main/java/dev/tartan/bench/Worker.java"


@dataclass(frozen=True)
class Turn:
    seconds: float
    first_seconds: float
    checksum: float
    peak_bytes: float


def next_line(lines, keyword, side):
    for line in lines:
        words = line.split()
        if words[:1] == [keyword]:
            return words[1:]
        print(line.rstrip(), flush=True)
    raise SystemExit(f"{side} ended without a '{keyword}' line")


class Worker:
    """A job whose ranks each sleep on a pipe until it names a case: MPI's own waits would spin."""

    def __init__(self, name, argv, ranks, variables):
        self.name = name
        self.folder = tempfile.TemporaryDirectory()
        self.pipes = []
        for rank in range(ranks):
            path = f"{self.folder.name}/{rank}"
            os.mkfifo(path)
            # Opened for reading too, so that opening does not wait for a job that failed to start.
            self.pipes.append(os.open(path, os.O_RDWR))
        self.job = subprocess.Popen(
            [*argv, self.folder.name],
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
        )
        next_line(self.job.stdout, "ready", name)

    def turn(self, case):
        for pipe in self.pipes:
            os.write(pipe, f"{case}\n".encode())
        return Turn(*map(float, next_line(self.job.stdout, "result", self.name)))

    def close(self):
        for pipe in self.pipes:
            os.close(pipe)
        self.job.wait()
        self.folder.cleanup()


class Command:
    def __init__(self, name, argv):
        self.name = name
        self.argv = argv

    def turn(self, case):
        variables = machine.environment(machine.CORES, {})
        output = subprocess.check_output(self.argv(case), env=variables, text=True)
        return Turn(*map(float, next_line(output.splitlines(), "result", self.name)))

    def close(self):
        pass


def start(suite_name, suite, name):
    peer = suite.peers.get(name)
    if name in (RANKS, THREADS) or isinstance(peer, Baseline):
        launcher, ranks = (machine.MPIRUN, machine.CORES) if name == RANKS else ([], 1)
        argv = [*launcher, ROOT / "tartan", "run", JAVA_WORKER, (peer or suite).java_class]
        return Worker(name, argv, ranks, machine.environment(None, {"TARTAN_ROOT": str(ROOT)}))
    if isinstance(peer, CommandPeer):
        return Command(name, peer.argv)
    argv = [*machine.python(peer.env, peer.ranks), "-m", "harness.worker", suite_name, name]
    variables = machine.environment(machine.CORES // peer.ranks, peer.variables)
    return Worker(name, argv, peer.ranks, variables)
