"""Iterative solvers beside SciPy's, on the seven-point Laplacian. SolversBench builds the same.

A case includes building its preconditioner, and both sides stop at the same relative residual.
"""

from harness.suite import Suite

suite = Suite("SolversBench")
suite.case("poisson-jacobi-cg", at_most=0.6, rtol=1e-8)
for name in ["poisson-minres", "drift-gmres", "drift-bicgstab", "poisson-eigsh", "drift-expm"]:
    suite.case(name, rtol=1e-5)

LARGE, SMALL, EIGEN = 126, 64, 32
TOLERANCE = 1e-6


@suite.peer("scipy", env="numpy")
def scipy(case, measure):
    import numpy as np
    import scipy.sparse as sp
    import scipy.sparse.linalg as sla

    side = {"poisson-jacobi-cg": LARGE, "poisson-eigsh": EIGEN}.get(case, SMALL)
    drift = 0.25 if case.startswith("drift") else 0
    line = sp.diags_array([-1.0 - drift, 2.0, -1.0 + drift], offsets=[-1, 0, 1], shape=(side, side))
    a = sp.csr_array(sp.kronsum(sp.kronsum(line, line), line))
    b = np.ones(side**3)

    def jacobi_cg():
        inverse = 1 / a.diagonal()
        m = sla.LinearOperator(a.shape, lambda r: inverse * r, dtype=float)
        return sla.cg(a, b, rtol=TOLERANCE, M=m)[0]

    ways = {
        "poisson-jacobi-cg": jacobi_cg,
        # SciPy's minres has another test of convergence, so both sides take 100 steps.
        "poisson-minres": lambda: sla.minres(a, b, rtol=0, maxiter=100)[0],
        "drift-gmres": lambda: sla.gmres(a, b, rtol=TOLERANCE, restart=30)[0],
        "drift-bicgstab": lambda: sla.bicgstab(a, b, rtol=TOLERANCE)[0],
        # Two values, since SciPy misses a copy of the triple second one.
        "poisson-eigsh": lambda: sla.eigsh(a, 2, which="SA", tol=1e-10, rng=0)[0],
        "drift-expm": lambda: sla.expm_multiply(-10 * a, b),
    }
    measure(ways[case], checksum=np.sum)
