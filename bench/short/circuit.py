"""Layers of phases and rotations on the state vector of a ring of qubits."""

import numpy as np

QUBITS, LAYERS = 18, 50

index = np.arange(2**QUBITS)
cut = np.zeros(2**QUBITS)
for q in range(QUBITS):
    cut = cut + (((index >> q) ^ (index >> (q + 1) % QUBITS)) & 1)
state = np.full(2**QUBITS, 2 ** (-QUBITS / 2), dtype=complex)
for layer in range(LAYERS):
    gamma, beta = 0.8 * (layer + 1) / LAYERS, 0.4 * (LAYERS - layer) / LAYERS
    state = state * np.exp(1j * (-gamma * cut))
    turn = np.cos(beta) * np.eye(2) - 1j * np.sin(beta) * np.array([[0, 1], [1, 0]])
    for q in range(QUBITS):
        state = np.tensordot(state.reshape(2, -1), turn, ([0], [1])).reshape(-1)
print((np.abs(state) ** 2 * cut).sum())
