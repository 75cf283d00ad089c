"""The ladder contraction of coupled-cluster theory, antisymmetric in each pair, against dense ones."""

from harness.suite import RANKS, Suite

VIRTUAL, OCCUPIED = 96, 24

suite = Suite("TiledBench")
suite.case("ladder", at_most=0.3)
suite.case("ladder, dense at 2 ranks", tartan=[RANKS], peers=["numpy"])
suite.baseline("dense", "TiledBench$Dense")


@suite.peer("numpy", env="numpy")
def numpy(case, measure):
    import numpy as np

    def antisymmetric(rows, columns):
        left, right = (np.subtract.outer(np.arange(n), np.arange(n)) for n in (rows, columns))
        left_sum, right_sum = (np.add.outer(np.arange(n), np.arange(n)) for n in (rows, columns))
        values = np.multiply.outer(left / rows, right / columns)
        for row in range(rows):
            values[row] /= 1 + np.add.outer(left_sum[row], right_sum) % 7
        return values

    v, t = antisymmetric(VIRTUAL, VIRTUAL), antisymmetric(VIRTUAL, OCCUPIED)
    measure(lambda: np.tensordot(v, t), checksum=np.linalg.norm)
