"""Heat spreads through a plate: the twin of the README's program."""

import numpy as np

x = np.linspace(0, 1, 1000)
u = np.square(x.reshape(1000, 1) * x)
for _ in range(1000):
    u[1:-1, 1:-1] = (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]) * 0.25
print(u.mean())
