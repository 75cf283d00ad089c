"""Compiled steps beside NumPy and JAX: kernels of NPBench, and what a small step costs."""

import time

from harness.suite import THREADS, Suite

KERNELS = """jacobi_2d heat_3d fdtd_2d hdiff cavity_flow arc_distance compute softmax mlp nbody
    gemver floyd_warshall""".split()
SMALL, ONE_ROW = "10000 steps on 40 elements", "10000 changes of one row"
RECORD = "compile 100 operations"

suite = Suite("CompiledBench")
suite.case(SMALL, tartan=[THREADS])
suite.case(ONE_ROW)
suite.case(RECORD, tartan=[THREADS], peers=["jax"])
for name in KERNELS:
    rtol = 1e-4 if name in ("softmax", "mlp") else 1e-6
    suite.case(name, at_most=1.25, rtol=rtol, group="NPBench")


def small(lib):
    from peers.npbench import noise

    def step(x):
        mixed = (lib.np.roll(x, -1) - lib.np.roll(x, 2)) * lib.np.roll(x, 1)
        return (x + (mixed - x * 0.5 + 8) * 1e-4,)

    return [noise(1, (40,))], step, 10_000, 1


def one_row(lib):
    from peers.npbench import noise

    return [noise(1, (2000, 2000))], lambda a: (lib.put(a, 1, a[1] * 0.999 + a[2]),), 10_000, 1


def kernel(case, lib):
    from peers import npbench

    return ({SMALL: small, ONE_ROW: one_row}.get(case) or getattr(npbench, case))(lib)


def checksum(case):
    """The orbits are chaotic, so only their start is compared."""
    import numpy as np

    rows = slice(20) if case == "nbody" else slice(1, 2) if case in ("softmax", "hdiff") else slice(None)
    return lambda results: np.square(np.asarray(results[0])[rows], dtype="float64").sum()


class InPlace:
    def __init__(self):
        import numpy

        self.np = numpy

    def put(self, array, index, values):
        array[index] = values
        return array

    def add(self, array, index, values):
        array[index] += values
        return array

    def repeat(self, count, step, state):
        for _ in range(count):
            state = step(state)
        return state


class Traced:
    def __init__(self):
        import jax

        jax.config.update("jax_enable_x64", True)
        self.jax, self.np = jax, jax.numpy

    def put(self, array, index, values):
        return array.at[index].set(values)

    def add(self, array, index, values):
        return array + values if index == slice(None) else array.at[index].add(values)

    def repeat(self, count, step, state):
        return self.jax.lax.fori_loop(0, count, lambda _, state: step(state), state)


def stepping(step, count, inputs, carried):
    """Returns work that runs the step, and goes on from its results the next time."""

    def work():
        for _ in range(count):
            results = step(*inputs)
            inputs[:carried] = results[:carried]
        return results

    return work


@suite.peer("numpy", env="numpy")
def numpy(case, measure):
    inputs, step, count, carried = kernel(case, InPlace())
    measure(stepping(step, count, inputs, carried), checksum(case))


@suite.peer("jax", env="jax")
def jax(case, measure):
    lib = Traced()
    if case == RECORD:
        return record(lib, measure)
    inputs, step, count, carried = kernel(case, lib)

    def looped(*arrays):
        return lib.repeat(count, lambda state: step(*state, *arrays[carried:]), arrays[:carried])

    def start(function, calls):
        work = stepping(function, calls, [lib.np.array(each) for each in inputs], carried)
        return lambda: lib.jax.block_until_ready(work())

    def seconds(form):
        work = start(*form)
        work()
        before = time.perf_counter()
        work()
        return time.perf_counter() - before

    donated = tuple(range(carried))
    form = (lib.jax.jit(step, donate_argnums=donated), count)
    if count > 1:
        form = min(form, (lib.jax.jit(looped, donate_argnums=donated), 1), key=seconds)
    measure(start(*form), checksum(case))


def record(lib, measure):
    x = lib.np.arange(1000.0) / 1000

    def work():
        def step(x):
            y = x
            for i in range(25):
                y = lib.np.tanh(y * (1 + i / 100) + x) - 0.25
            return (y,)

        return lib.jax.block_until_ready(lib.jax.jit(step)(x))

    measure(work, checksum(RECORD))
