"""A Python peer's job. It times by the same method as Stopwatch.java."""

import gc
import math
import re
import statistics
import sys
import time
from pathlib import Path

from harness import suite

WARM_UP_SECONDS = 0.5
MEASURE_SECONDS = 0.5
BATCH_SECONDS = 0.05
MIN_BATCHES = 3
ENOUGH_SECONDS = 1.0


class OneRank:
    rank = 0

    def allgather(self, value):
        return [value]


def peak_bytes():
    return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def time_batch(comm, work, calls):
    comm.allgather(0)
    start = time.perf_counter()
    for _ in range(calls):
        work()
    return max(comm.allgather(time.perf_counter() - start))


def measure(comm, work, checksum):
    results = []
    first = time_batch(comm, lambda: results.append(work()), 1)
    value = float(checksum(results.pop()))
    each, spent = first, first
    while spent < WARM_UP_SECONDS:
        calls = math.ceil(BATCH_SECONDS / each)
        seconds = time_batch(comm, work, calls)
        each, spent = seconds / calls, spent + seconds
    calls = math.ceil(BATCH_SECONDS / each)
    batches = []
    while sum(batches) < (ENOUGH_SECONDS if len(batches) < MIN_BATCHES else MEASURE_SECONDS):
        batches.append(time_batch(comm, work, calls))
    return statistics.median(batches) / calls, first, value, sum(comm.allgather(peak_bytes()))


def serve(suite_name, peer_name, pipes):
    peer = suite.load(suite_name).peers[peer_name]
    comm = OneRank()
    if peer.ranks > 1:
        from mpi4py import MPI

        comm = MPI.COMM_WORLD

    def say(*words):
        if comm.rank == 0:
            print(*words, flush=True)

    with open(f"{pipes}/{comm.rank}") as cases:
        comm.allgather(0)
        say("ready")
        for case in cases:
            Path("/proc/self/clear_refs").write_text("5")
            figures = []
            peer.run(case.strip(), lambda work, checksum: figures.extend(measure(comm, work, checksum)))
            gc.collect()
            say("result", *figures)


if __name__ == "__main__":
    serve(*sys.argv[1:])
