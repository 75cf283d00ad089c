"""The NumPy side of examples/Neighbours.java. It writes the matrices, then serves from 64 threads."""

import itertools
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

CLIENTS, NEAREST, ROWS, COLUMNS = 64, 10, 100_000, 128


class Service:
    def __init__(self, files):
        self.matrix = np.load(files[0], mmap_mode="r")
        threading.Thread(target=self.swap, args=(files,), daemon=True).start()

    def swap(self, files):
        for file in itertools.cycle(files):
            self.matrix = np.load(file, mmap_mode="r")
            time.sleep(0.1)

    def millis_to_answer(self, query):
        start = time.perf_counter()
        rows = self.matrix
        row = query % len(rows)
        scores = rows @ rows[row]
        nearest = np.argpartition(scores, -NEAREST)[-NEAREST:]
        assert nearest[np.argsort(-scores[nearest])][0] == row
        return (time.perf_counter() - start) * 1e3


def main(queries, files):
    for seed, file in enumerate(files):
        rows = np.random.default_rng(seed).standard_normal((ROWS, COLUMNS), dtype=np.float32)
        np.save(file, rows / np.linalg.norm(rows, axis=1, keepdims=True))
    service = Service(files)

    def client(number):
        return [service.millis_to_answer(number * queries + i) for i in range(queries)]

    for name in ("cold", "warm"):
        start = time.perf_counter()
        with ThreadPoolExecutor(CLIENTS) as threads:
            millis = sorted(itertools.chain.from_iterable(threads.map(client, range(CLIENTS))))
        count = len(millis)
        print(
            f"{name}: {count} right answers, {count / (time.perf_counter() - start):.0f} a second,"
            f" median {millis[count // 2]:.2f} ms, 99th percentile {millis[count * 99 // 100]:.2f} ms"
        )


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
