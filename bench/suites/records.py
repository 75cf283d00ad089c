"""A matrix times itself over (distance, number of paths), and over the distance alone."""

from harness.suite import Suite

suite = Suite("RecordsBench")

for matrix in ("dense 512", "sparse laplacian"):
    for elements in ("doubles", "records"):
        suite.case(f"{matrix} {elements}")
