"""Two updates of examples/Dmrg.java at bond dimension 512, with conserved spin and on dense tensors."""

from harness.suite import Suite

suite = Suite("DmrgBench")
suite.case("dmrg, over dense tensors", at_most=0.25)
suite.baseline("dense", "DmrgBench$Dense")
