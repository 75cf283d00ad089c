"""Products and a solve, each in ordinary and in reproducible mode. No peer has such a mode."""

from harness.suite import Suite

suite = Suite("ReproducibleBench")

WORK = (
    "ik,kj->ij 2048x2048 2048x2048",
    "ik,k->i 4096x4096 4096",
    "ki,kj->ij 262144x32 262144x32",
    "sparse vector-laplacian",
    "sparse dense-random",
    "sparse sparse-laplacian",
    "cg laplacian",
)
for work in WORK:
    for mode in ("ordinary", "reproducible"):
        suite.case(f"{work} {mode}")
