"""Twelve kernels of NPBench, written once for NumPy and JAX. CompiledBench.java runs the same.

A kernel takes a library and returns its inputs, its step, how often the step runs, and how many of
the inputs the step's results replace. The library's `put` and `add` write in place under NumPy.
"""

import math

import numpy as np

INNER = np.s_[1:-1, 1:-1]


def noise(seed, shape, dtype="float64"):
    """Returns values in [0, 1) that vary along every axis and are quick to make."""

    def half(count, factor):
        return ((np.arange(count) * factor + seed * 104729) % 10007 / 20014).astype(dtype)

    return np.add.outer(half(shape[0], 7919), half(math.prod(shape[1:]), 3571)).reshape(shape)


def ramp(rows, columns, offset, scale):
    return np.arange(rows)[:, None] * (np.arange(columns) + offset) / scale


def jacobi_2d(lib):
    def relax(a, b):
        around = a[INNER] + a[1:-1, :-2] + a[1:-1, 2:] + a[2:, 1:-1] + a[:-2, 1:-1]
        return lib.put(b, INNER, 0.2 * around)

    def step(a, b):
        b = relax(a, b)
        return relax(b, a), b

    return [ramp(700, 700, 2, 700), ramp(700, 700, 3, 700)], step, 199, 2


def heat_3d(lib):
    def diffuse(a, b):
        centre = a[1:-1, 1:-1, 1:-1]
        x = 0.125 * (a[2:, 1:-1, 1:-1] - 2.0 * centre + a[:-2, 1:-1, 1:-1])
        y = 0.125 * (a[1:-1, 2:, 1:-1] - 2.0 * centre + a[1:-1, :-2, 1:-1])
        z = 0.125 * (a[1:-1, 1:-1, 2:] - 2.0 * centre + a[1:-1, 1:-1, :-2])
        return lib.put(b, np.s_[1:-1, 1:-1, 1:-1], x + y + z + centre)

    def step(a, b):
        b = diffuse(a, b)
        return diffuse(b, a), b

    return [noise(1, (70, 70, 70)), noise(1, (70, 70, 70))], step, 99, 2


def fdtd_2d(lib):
    def step(hz, ex, ey, t, source):
        ey = lib.put(ey, 0, source[t])
        ey = lib.add(ey, np.s_[1:], -0.5 * (hz[1:] - hz[:-1]))
        ex = lib.add(ex, np.s_[:, 1:], -0.5 * (hz[:, 1:] - hz[:, :-1]))
        curl = ex[:-1, 1:] - ex[:-1, :-1] + ey[1:, :-1] - ey[:-1, :-1]
        return lib.add(hz, np.s_[:-1, :-1], -0.7 * curl), ex, ey, (t + 1) % 150

    fields = [ramp(800, 900, 3, 800), ramp(800, 900, 1, 800), ramp(800, 900, 2, 900)]
    return [*fields, np.int64(0), np.arange(150.0)], step, 150, 4


def hdiff(lib):
    def limited(flux, slope):
        return lib.np.where(flux * slope > 0, 0, flux)

    def step(f, coefficient):
        lap = 4.0 * f[INNER] - (f[2:, 1:-1] + f[:-2, 1:-1] + f[1:-1, 2:] + f[1:-1, :-2])
        x = limited(lap[1:, 1:-1] - lap[:-1, 1:-1], f[2:-1, 2:-2] - f[1:-2, 2:-2])
        y = limited(lap[1:-1, 1:] - lap[1:-1, :-1], f[2:-2, 2:-1] - f[2:-2, 1:-2])
        return (f[2:-2, 2:-2] - coefficient * (x[1:] - x[:-1] + y[:, 1:] - y[:, :-1]),)

    return [noise(1, (388, 388, 160)), noise(2, (384, 384, 160))], step, 1, 0


def cavity_flow(lib):
    n, rho, nu = 201, 1.0, 0.1
    dx = dy = 2 / (n - 1)
    dt = 0.1 / (n - 1) ** 2

    def east(a):
        return a[1:-1, 2:]

    def west(a):
        return a[1:-1, :-2]

    def north(a):
        return a[2:, 1:-1]

    def south(a):
        return a[:-2, 1:-1]

    def relax(p, b):
        mean = ((east(p) + west(p)) * dy**2 + (north(p) + south(p)) * dx**2) / (2 * (dx**2 + dy**2))
        p = lib.put(p, INNER, mean - dx**2 * dy**2 / (2 * (dx**2 + dy**2)) * b)
        p = lib.put(p, np.s_[:, -1], p[:, -2])
        p = lib.put(p, 0, p[1])
        p = lib.put(p, np.s_[:, 0], p[:, 1])
        return lib.put(p, -1, 0)

    def advanced(w, u, v, push):
        c = w[INNER]
        carried = c - u[INNER] * dt / dx * (c - west(w)) - v[INNER] * dt / dy * (c - south(w))
        spread = dt / dx**2 * (east(w) - 2 * c + west(w)) + dt / dy**2 * (north(w) - 2 * c + south(w))
        return carried - push + nu * spread

    def walled(w, inner, lid):
        w = lib.put(w, INNER, inner)
        for wall in (0, np.s_[:, 0], np.s_[:, -1]):
            w = lib.put(w, wall, 0)
        return lib.put(w, -1, lid)

    def step(u, v, p):
        ux, uy = (east(u) - west(u)) / (2 * dx), (north(u) - south(u)) / (2 * dy)
        vx, vy = (east(v) - west(v)) / (2 * dx), (north(v) - south(v)) / (2 * dy)
        b = rho * (1 / dt * (ux + vy) - ux**2 - 2 * (uy * vx) - vy**2)
        p = lib.repeat(20, lambda p: relax(p, b), p)
        inner_u = advanced(u, u, v, dt / (2 * rho * dx) * (east(p) - west(p)))
        inner_v = advanced(v, u, v, dt / (2 * rho * dy) * (north(p) - south(p)))
        return walled(u, inner_u, 1), walled(v, inner_v, 0), p

    return [np.zeros((n, n)) for _ in range(3)], step, 100, 3


def arc_distance(lib):
    sin, cos, sqrt = lib.np.sin, lib.np.cos, lib.np.sqrt

    def step(theta1, phi1, theta2, phi2):
        h = sin((theta2 - theta1) / 2) ** 2 + cos(theta1) * cos(theta2) * sin((phi2 - phi1) / 2) ** 2
        return (2 * lib.np.arctan2(sqrt(h), sqrt(1 - h)),)

    return [noise(seed, (10_000_000,)) for seed in range(1, 5)], step, 1, 0


def compute(lib):
    def step(x, y):
        return (lib.np.clip(x, 2, 10) * 4 + y * 3 + 9,)

    return [(noise(seed, (5000, 5000)) * 1000).astype("int64") for seed in (1, 2)], step, 1, 0


def normalised(lib, x):
    e = lib.np.exp(x - x.max(axis=-1, keepdims=True))
    return e / e.sum(axis=-1, keepdims=True)


def softmax(lib):
    return [noise(1, (64, 16, 448, 448), "float32")], lambda x: (normalised(lib, x),), 1, 0


def mlp(lib):
    def step(x, w1, b1, w2, b2, w3, b3):
        x = lib.np.maximum(x @ w1 + b1, 0)
        x = lib.np.maximum(x @ w2 + b2, 0)
        return (normalised(lib, x @ w3 + b3),)

    inputs = [noise(0, (8, 3), "float32")]
    for layer, (rows, columns) in enumerate([(3, 30_000), (30_000, 10_000), (10_000, 10_000)]):
        weights = noise(2 * layer + 1, (rows, columns), "float32")
        weights *= 4 / rows
        inputs += [weights, noise(2 * layer + 2, (columns,), "float32")]
    return inputs, step, 1, 0


def nbody(lib):
    n, steps, dt, softening = 100, 900, 0.01, 0.1

    def step(energies, t, position, velocity, pull, mass):
        velocity = velocity + pull * dt / 2
        position = position + velocity * dt
        apart = [position[:, k : k + 1].T - position[:, k : k + 1] for k in range(3)]
        square = apart[0] ** 2 + apart[1] ** 2 + apart[2] ** 2
        weight = (square + softening**2) ** -1.5
        pull = lib.np.hstack([(d * weight) @ mass for d in apart])
        velocity = velocity + pull * dt / 2
        distance = lib.np.sqrt(square)
        nearness = 1 / lib.np.where(distance > 0, distance, math.inf)
        potential = lib.np.triu(-(mass * mass.T) * nearness, 1).sum()
        kinetic = 0.5 * (mass * velocity**2).sum()
        energies = lib.put(energies, t, lib.np.stack([kinetic, potential]))
        return energies, (t + 1) % steps, position, velocity, pull

    bodies = [noise(seed, (3 * n,)).reshape(n, 3) ** 2 * 4 for seed in (1, 2)]
    state = [np.zeros((steps, 2)), np.int64(0), *bodies, np.zeros((n, 3))]
    return [*state, np.full((n, 1), 20 / n)], step, steps, 5


def gemver(lib):
    def step(w, x, a, u1, v1, u2, v2, y, z):
        a = lib.add(a, np.s_[:], u1[:, None] * v1 + u2[:, None] * v2)
        x = x + (1.2 * y) @ a + z
        return w + 1.5 * (a @ x), x, a

    n = 10_000
    vectors = [noise(seed, (n,)) for seed in range(2, 8)]
    return [np.zeros(n), np.zeros(n), noise(1, (n, n)), *vectors], step, 1, 3


def floyd_warshall(lib):
    n = 850

    def step(path, k):
        return lib.np.minimum(path, path[:, k, None] + path[k]), (k + 1) % n

    i, j = np.ogrid[:n, :n]
    far = ((i + j) % 13 == 0) | ((i + j) % 7 == 0) | ((i + j) % 11 == 0)
    return [np.where(far, 999, i * j % 7 + 1).astype("int32"), np.int64(0)], step, n, 2
