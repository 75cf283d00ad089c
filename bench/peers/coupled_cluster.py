"""examples/CoupledCluster.java, line for line, in NumPy."""

import functools

import numpy as np
from scipy.linalg import eigh

TOLERANCE = 1e-10
HISTORY = 8


@functools.cache
def path(spec, shapes):
    operands = [np.broadcast_to(0.0, shape) for shape in shapes]
    return np.einsum_path(spec, *operands, optimize=("optimal", 2**40))[0]


def e(spec, *operands):
    return np.einsum(spec, *operands, optimize=path(spec, tuple(x.shape for x in operands)))


def antisymmetric(x, axis, other):
    return x - x.swapaxes(axis, other)


class Diis:
    def __init__(self):
        self.guesses, self.errors = [None] * HISTORY, [None] * HISTORY
        self.overlaps = np.zeros((HISTORY, HISTORY))
        self.calls = 0

    def extrapolate(self, guess, error):
        slot = self.calls % HISTORY
        self.calls += 1
        known = min(self.calls, HISTORY)
        self.guesses[slot], self.errors[slot] = guess, error
        for i in range(known):
            self.overlaps[i, slot] = self.overlaps[slot, i] = np.vdot(self.errors[i], error)
        gram = self.overlaps[:known, :known]
        scale = np.diag(gram) ** -0.5
        damped = gram * np.outer(scale, scale) + 1e-12 * np.eye(known)
        weights = np.linalg.solve(damped, scale) * scale
        return sum(share * each for share, each in zip(weights / weights.sum(), self.guesses))


def energies(repulsion, overlap, core, eri, electrons):
    fock, diis = core, Diis()
    while True:
        occupied = eigh(fock, overlap)[1][:, : electrons // 2]
        density = e("pi,qi->pq", occupied, occupied)
        new = core + 2 * e("pqrs,rs->pq", eri, density) - e("prqs,rs->pq", eri, density)
        error = antisymmetric(new @ density @ overlap, 0, 1)
        if np.linalg.norm(error) < TOLERANCE:
            scf = repulsion + e("pq,pq->", density, core + new)
            return scf, *correlation(eri, *eigh(new, overlap), electrons)
        fock = diis.extrapolate(new, error)


def correlation(eri, values, c, electrons):
    spatial = e("pqrs,pw,qx,ry,sz->wyxz", eri, c, c, c, c)
    spin = np.eye(2)

    def block(name):
        filled = electrons // 2
        ranges = tuple(slice(filled) if letter == "o" else slice(filled, None) for letter in name)
        direct = np.kron(spatial[ranges], e("pr,qs->pqrs", spin, spin))
        return direct - np.kron(spatial.swapaxes(2, 3)[ranges], e("ps,qr->pqrs", spin, spin))

    oooo, ooov, oovv, ovvo, ovvv, vvvv = map(block, "oooo ooov oovv ovvo ovvv vvvv".split())
    levels = values.repeat(2)
    gap1 = levels[:electrons, None] - levels[electrons:]
    gap2 = gap1[:, None, :, None] + gap1[None, :, None, :]
    t1, t2, diis = gap1 * 0, oovv / gap2, Diis()
    mp2 = e("ijab,ijab->", oovv, t2) / 4
    while True:
        pairs = e("ia,jb->ijab", t1, t1)
        tau = t2 + antisymmetric(pairs, 2, 3)
        half_tau = (t2 + tau) * 0.5
        fvv = e("mf,mafe->ae", t1, ovvv) - 0.5 * e("mnaf,mnef->ae", half_tau, oovv)
        foo = e("ne,mnie->mi", t1, ooov) + 0.5 * e("inef,mnef->mi", half_tau, oovv)
        fov = e("nf,mnef->me", t1, oovv)
        woooo = oooo + antisymmetric(e("je,mnie->mnij", t1, ooov), 2, 3)
        woooo += 0.5 * e("ijef,mnef->mnij", tau, oovv)
        wovvo = ovvo + e("jf,mbef->mbej", t1, ovvv) + e("nb,mnje->mbej", t1, ooov)
        wovvo -= e("jnfb,mnef->mbej", pairs + 0.5 * t2, oovv)

        r1 = e("ie,ae->ia", t1, fvv) - e("ma,mi->ia", t1, foo) + e("imae,me->ia", t2, fov)
        r1 += e("nf,nafi->ia", t1, ovvo)
        r1 -= 0.5 * (e("imef,maef->ia", t2, ovvv) + e("mnae,mnie->ia", t2, ooov))
        ring = e("imae,mbej->ijab", t2, wovvo) - e("ie,ma,mbej->ijab", t1, t1, ovvo)
        swap_ab = e("ijae,be->ijab", t2, fvv - 0.5 * e("mb,me->be", t1, fov))
        swap_ab += 0.5 * e("mb,ijef,maef->ijab", t1, tau, ovvv) - e("ma,ijmb->ijab", t1, ooov)
        swap_ab += antisymmetric(ring, 0, 1)
        swap_ij = e("imab,mj->ijab", t2, foo + 0.5 * e("je,me->mj", t1, fov))
        swap_ij += e("ie,jeab->ijab", t1, ovvv)
        r2 = oovv + 0.5 * (e("mnab,mnij->ijab", tau, woooo) + e("ijef,abef->ijab", tau, vvvv))
        r2 += antisymmetric(swap_ab, 2, 3) - antisymmetric(swap_ij, 0, 1)

        new = joined(r1 / gap1, r2 / gap2)
        change = new - joined(t1, t2)
        if np.linalg.norm(change) < TOLERANCE:
            return mp2, e("ijab,ijab->", oovv, tau) / 4
        best = diis.extrapolate(new, change)
        t1, t2 = best[:, : t1.shape[1]], best[:, t1.shape[1] :].reshape(t2.shape)


def joined(singles, doubles):
    return np.hstack([singles, doubles.reshape(len(singles), -1)])


def read(folder):
    def entries(name):
        rows = np.loadtxt(folder / f"{name}.dat")
        return *(rows[:, :-1].astype(int).T - 1), rows[:, -1]

    def symmetric(name):
        i, j, values = entries(name)
        matrix = np.zeros((i.max() + 1,) * 2)
        matrix[i, j] = matrix[j, i] = values
        return matrix

    overlap = symmetric("s")
    eri = np.zeros(overlap.shape * 2)
    i, j, k, l, values = entries("eri")
    for left in (i, j), (j, i):
        for right in (k, l), (l, k):
            eri[left + right] = eri[right + left] = values
    return float(np.loadtxt(folder / "enuc.dat")), overlap, symmetric("t") + symmetric("v"), eri
