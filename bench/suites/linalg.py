"""Dense factorizations: 2 threads beside NumPy and SciPy, and 2 ranks beside ScaLAPACK."""

import platform
import zipfile
from pathlib import Path

from harness import machine
from harness.suite import RANKS, ROOT, SCRATCH, THREADS, Suite

INVERSES = 200_000

suite = Suite("LinalgBench")
for order in (1000, 4000):
    for function in ("cholesky", "solve", "qr", "eigh", "svd"):
        # For the other functions SciPy calls the same LAPACK routines as NumPy, or slower ones.
        peers = ["numpy", "scipy"] if function in ("cholesky", "solve") else ["numpy"]
        suite.case(f"{function}-{order}", at_most=1.1, tartan=[THREADS], peers=peers, rtol=1e-6)
        suite.case(f"{function}-{order}-spread", at_most=1.1, tartan=[RANKS], peers=["scalapack"], rtol=1e-6)
suite.case("inverses-of-order-3", at_most=0.25, peers=["numpy"], rtol=1e-6)


def noise(count):
    """The numbers of LinalgBench.noise, from -0.5 to 0.5."""
    import numpy as np

    x = np.arange(1, count + 1, dtype=np.int64) * -0x61C8864680B583EB
    return (((x ^ (x >> 32)) * -0x61C8864680B583EB) >> 11) * 2.0**-53


def run(functions, case, measure):
    import numpy as np

    if case == "inverses-of-order-3":
        stack = noise(9 * INVERSES).reshape(-1, 3, 3)
        return measure(lambda: np.linalg.inv(stack), checksum=lambda x: abs(x).sum())
    function, order = case.split("-")
    n = int(order)
    a, b = noise(n * n).reshape(n, n), np.ones(n)
    if function == "cholesky":
        a = np.tril(a) + np.tril(a, -1).T + n * np.eye(n)
    measure(lambda: functions[function](a, b), checksum=lambda x: abs(x.diagonal() if x.ndim == 2 else x).sum())


@suite.peer("numpy", env="numpy")
def numpy(case, measure):
    from numpy import linalg

    functions = {
        "cholesky": lambda a, _: linalg.cholesky(a),
        "solve": linalg.solve,
        "qr": lambda a, _: linalg.qr(a).R,
        "eigh": lambda a, _: linalg.eigh(a).eigenvalues,
        "svd": lambda a, _: linalg.svd(a).S,
    }
    run(functions, case, measure)


@suite.peer("scipy", env="numpy")
def scipy(case, measure):
    from scipy import linalg

    run({"cholesky": lambda a, _: linalg.cholesky(a, lower=True), "solve": linalg.solve}, case, measure)


def bundled_blas():
    """Unpacks Tartan's own OpenBLAS from the jar that Maven fetched."""
    library = SCRATCH / "libopenblas.so.0"
    if not library.exists():
        classifier = "linux-" + platform.machine().replace("aarch64", "arm64")
        jars = (Path.home() / ".m2/repository/org/bytedeco/openblas").glob(f"*/*-{classifier}.jar")
        with zipfile.ZipFile(max(jars)) as jar:
            library.write_bytes(jar.read(f"org/bytedeco/openblas/{classifier}/{library.name}"))
    return library


@suite.command("scalapack")
def scalapack(case):
    *launcher, program = machine.c_program(ROOT / "bench/c/scalapack.c", "-lscalapack-openmpi", "-lm")
    same_blas = ["-x", f"LD_PRELOAD={bundled_blas()}", "-x", "OPENBLAS_NUM_THREADS=1"]
    return [*launcher, *same_blas, program, *case.split("-")[:2]]
