"""The ground state of an Ising chain, by imaginary time on a matrix product state."""

import numpy as np

SITES, BOND, SWEEPS, STEP, FIELD = 32, 16, 120, 0.05, 1.0

x, z, one = np.array([[0.0, 1], [1, 0]]), np.array([[1.0, 0], [0, -1]]), np.eye(2)
pair = -np.kron(z, z) - FIELD / 2 * (np.kron(x, one) + np.kron(one, x))
levels, states = np.linalg.eigh(pair)
gate = ((states * np.exp(-STEP * levels)) @ states.T).reshape(2, 2, 2, 2)
pair = pair.reshape(2, 2, 2, 2)
chain = [np.full((1, 2, 1), 0.5**0.5) for _ in range(SITES)]
for sweep in range(SWEEPS):
    energy = 0.0
    for step in range(2 * (SITES - 1)):
        rightward = step < SITES - 1
        i = step if rightward else 2 * SITES - 3 - step
        theta = np.einsum("asb,btc->astc", chain[i], chain[i + 1])
        theta = np.einsum("stuv,auvc->astc", gate, theta)
        theta = theta / np.linalg.norm(theta)
        energy += np.einsum("astc,astc->", theta, np.einsum("stuv,auvc->astc", pair, theta))
        left, right = theta.shape[0], theta.shape[3]
        u, s, vh = np.linalg.svd(theta.reshape(2 * left, 2 * right), full_matrices=False)
        kept = min(BOND, len(s))
        u, s, vh = u[:, :kept], s[:kept], vh[:kept]
        chain[i] = (u if rightward else u * s).reshape(left, 2, kept)
        chain[i + 1] = (s.reshape(kept, 1) * vh if rightward else vh).reshape(kept, 2, right)
print(energy / 2)
