"""Two-dimensional flow in a periodic box, by a spectral method."""

import numpy as np

N, STEPS, STEP, VISCOSITY = 256, 500, 0.002, 0.001

x = np.arange(N) * (2 * np.pi / N)
rows, columns = x.reshape(N, 1), x.reshape(1, N)
vorticity = np.sin(rows) * np.cos(2 * columns) + np.cos(3 * rows + columns) / 2
kx, ky = np.fft.fftfreq(N, 1 / N).reshape(N, 1), np.fft.rfftfreq(N, 1 / N).reshape(1, -1)
k2 = kx * kx + ky * ky
dx, dy, inverse = 1j * kx, 1j * ky, 1 / np.maximum(k2, 1)
decay = np.exp(-VISCOSITY * STEP * k2) * (k2 < (N / 3) ** 2)
w = np.fft.rfft2(vorticity)
for _ in range(STEPS):
    stream = w * inverse
    u, v = np.fft.irfft2(dy * stream), np.fft.irfft2(dx * stream)
    carried = u * np.fft.irfft2(dx * w) - v * np.fft.irfft2(dy * w)
    w = (w - STEP * np.fft.rfft2(carried)) * decay
print((np.fft.irfft2(w) ** 2).mean())
