"""Fourier transforms of 1 to 3 axes, beside SciPy with 2 workers and NumPy."""

from harness import machine
from harness.suite import THREADS, Suite
from suites._operands import operand

suite = Suite("FftBench")

# The function, the input's shape and type, and how many of its last axes are transformed.
for name in (
    "fft 4096 complex128 1",
    "fft 1048576 complex128 1",
    "fft 100003 complex128 1",
    "rfft 1048576 float64 1",
    "fft 1024x1024 complex64 1",
    "rfft 512x1001 float64 1",
    "fft 256x256 float64 2",
    "rfft 256x256 float64 2",
    "irfft 256x129 complex128 2",
    "fft 2048x2048 complex128 2",
    "fft 128x128x128 complex128 3",
    "rfft 120x120x120 float32 3",
):
    single = "32 " in name or "complex64" in name
    suite.case(name, at_most=1.1, tartan=[THREADS], rtol=1e-4 if single else 1e-9, group="fft")


def transform(module, case, measure, **options):
    import numpy as np

    function, size, dtype, count = case.split()
    shape = tuple(map(int, size.split("x")))
    x, axes = operand(shape).astype(dtype), tuple(range(len(shape) - int(count), len(shape)))

    def checksum(result):
        """Weighted by position, so that a misplaced frequency shows."""
        return (abs(result.ravel().astype(complex)) ** 2 * np.arange(1, result.size + 1)).sum()

    measure(lambda: getattr(module, f"{function}n")(x, axes=axes, **options), checksum)


@suite.peer("scipy", env="numpy")
def scipy(case, measure):
    import scipy.fft

    transform(scipy.fft, case, measure, workers=machine.CORES)


@suite.peer("numpy", env="numpy")
def numpy(case, measure):
    import numpy as np

    transform(np.fft, case, measure)
