"""Whole programs, start-up and reading aside. The sizes are those of ProgramsBench.java."""

from harness.suite import DATA, Suite

SAMPLES, FEATURES, CLUSTERS, LLOYD_STEPS = 100_000, 32, 8, 20
CG_UNKNOWNS, CG_STEPS = 40_000, 5_000

suite = Suite("ProgramsBench")
suite.case("ccsd", at_most=1.0, peers=["numpy"])
suite.case("k-means", at_most=1.0, peers=["heat"], rtol=1e-6)
suite.case("cg", at_most=1.0, peers=["scipy"], rtol=1e-6)


@suite.peer("numpy", env="numpy")
def numpy(case, measure):
    from peers import coupled_cluster

    molecule = coupled_cluster.read(DATA / "chem" / "h2o_dzp")
    measure(lambda: coupled_cluster.energies(*molecule, 10), checksum=lambda energies: energies[2])


@suite.peer("heat", env="heat", ranks=2)
def heat(case, measure):
    import heat as ht

    counting = ht.arange(SAMPLES * FEATURES, dtype=ht.float64, split=0)
    rows = (counting.larray**2 % 1_000_003 / 1_000_003).reshape(-1, FEATURES)
    table = ht.array(rows, is_split=0)
    start = table[:CLUSTERS].resplit(None)

    def fit():
        return ht.cluster.KMeans(CLUSTERS, init=start.copy(), max_iter=LLOYD_STEPS, tol=None).fit(table)

    measure(fit, checksum=lambda model: model.cluster_centers_.larray.norm())


@suite.peer("scipy", env="numpy")
def scipy(case, measure):
    import numpy as np
    from scipy.sparse import diags_array
    from scipy.sparse.linalg import cg

    bands = [-0.5, -1, 3, -1, -0.5]
    a = diags_array(bands, offsets=range(-2, 3), shape=(CG_UNKNOWNS, CG_UNKNOWNS)).tocsr()
    b = np.ones(CG_UNKNOWNS)
    measure(lambda: cg(a, b, rtol=0, maxiter=CG_STEPS)[0], checksum=np.sum)
