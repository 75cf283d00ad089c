"""Fits a network with one hidden layer by gradient descent, in small batches."""

import numpy as np

SAMPLES, INPUTS, HIDDEN, BATCH, STEPS, RATE = 8192, 32, 128, 128, 8000, 0.02

x = np.sin(np.arange(SAMPLES * INPUTS) ** 2 % 10_007).reshape(SAMPLES, INPUTS)
y = np.cos(x[:, :4].sum(1)).reshape(SAMPLES, 1)
first = np.cos(np.arange(INPUTS * HIDDEN) ** 2).reshape(INPUTS, HIDDEN) / 8
bias = np.zeros(HIDDEN)
second = np.cos(np.arange(HIDDEN)).reshape(HIDDEN, 1) / 8
for step in range(STEPS):
    start = step * BATCH % SAMPLES
    batch = x[start : start + BATCH]
    hidden = np.tanh(batch @ first + bias)
    error = (hidden @ second - y[start : start + BATCH]) * (RATE / BATCH)
    back = error @ second.T * (1 - hidden * hidden)
    second = second - hidden.T @ error
    first = first - batch.T @ back
    bias = bias - back.sum(0)
print(((np.tanh(x @ first + bias) @ second - y) ** 2).mean())
