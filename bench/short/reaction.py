"""Patterns from reaction and diffusion, with the Laplacian written as rolls."""

import numpy as np

N, STEPS, FEED, KILL = 256, 2000, 0.04, 0.06


def laplacian(a):
    return np.roll(a, 1, 0) + np.roll(a, -1, 0) + np.roll(a, 1, 1) + np.roll(a, -1, 1) - a * 4


x = np.linspace(-8, 8, N)
v = np.exp(-((x**2).reshape(N, 1) + x**2)) / 2
u = 1 - v
for _ in range(STEPS):
    reacted = u * v * v
    u, v = (
        u + laplacian(u) * 0.16 - reacted - (u - 1) * FEED,
        v + laplacian(v) * 0.08 + reacted - v * (FEED + KILL),
    )
print(v.sum())
